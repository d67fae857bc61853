#[path = "../../../../tests/support/mod.rs"]
mod support;

use restaurants::tools::ShowRestaurantCarousel;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_host::{Fault, Feature, Profile, TestHost};

async fn plan_a_visit(host: TestHost) -> TestHost {
    host.mount(crate::main).await;
    host.send_result::<ShowRestaurantCarousel>(support::two()).await;
    host.click("Plan a visit to Kettle").await;
    host
}

#[wasm_bindgen_test]
async fn a_card_hands_its_restaurant_to_the_model() {
    let model = plan_a_visit(TestHost::new(Profile::Strict)).await.model();
    assert_eq!(model.messages, ["The user wants to eat at Kettle."]);
    let details = model.context["content"][0]["text"].as_str().unwrap();
    assert!(details.ends_with(r#"[table_wanted] {"id":2,"name":"Kettle"}"#), "{details}");
}

#[wasm_bindgen_test]
async fn a_refusal_is_shown() {
    let host =
        plan_a_visit(TestHost::new(Profile::Strict).with(Fault::Refuses(Feature::Message))).await;
    assert!(host.alerts()[0].ends_with("and try again, or type it yourself."));
}
