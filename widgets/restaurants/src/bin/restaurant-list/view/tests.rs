#[path = "../../../../tests/support/mod.rs"]
mod support;

use restaurants::tools::{Restaurants, ShowRestaurantList};
use wasm_bindgen_test::wasm_bindgen_test;
use widget_host::{Profile, TestHost};

#[wasm_bindgen_test]
async fn a_favourite_reaches_the_model_and_outlasts_a_reload() {
    for profile in [Profile::Strict, Profile::ChatGpt, Profile::OpenAiOnly] {
        let host = TestHost::new(profile).mount(crate::main).await;
        host.send_result::<ShowRestaurantList>(support::two()).await;
        assert_eq!(host.text_of("li .ui-muted"), "★ 4.5 · Pizza · $$");
        host.click("Favourite: Kettle").await;
        host.wait(300).await;
        assert!(host.model().contains("favourite restaurants: Kettle."));
        host.mount(crate::main).await;
        assert_eq!(host.texts_of("li:has([aria-pressed=true]) strong"), ["Kettle"]);
    }
}

#[wasm_bindgen_test]
async fn says_so_when_there_are_none() {
    let host = TestHost::new(Profile::Strict).mount(crate::main).await;
    assert!(host.text().contains("Loading"));
    host.send_result::<ShowRestaurantList>(Restaurants { restaurants: vec![] }).await;
    assert!(host.text().contains("No restaurants to show") && !host.text().contains("Loading"));
}
