use listings::tools::{Home, Homes, RenderListingsWidget};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use widget_host::{Profile, TestHost};

wasm_bindgen_test_configure!(run_in_browser);

async fn showing(profile: Profile, names: &[&str]) -> TestHost {
    let home = |(id, name): (u32, &&str)| Home {
        id,
        name: name.to_string(),
        district: "Elm Park".into(),
        rent: 1000 * id,
        bedrooms: 2,
        square_metres: 70,
        description: String::new(),
        latitude: 45.5,
        longitude: 4.8 + f64::from(id) / 100.0,
    };
    let host = TestHost::new(profile).mount(crate::main).await;
    host.send_result::<RenderListingsWidget>(Homes { homes: (1..).zip(names).map(home).collect() })
        .await;
    host
}

#[wasm_bindgen_test]
async fn the_shortlist_reaches_the_model_and_outlasts_a_reload() {
    for profile in [Profile::Strict, Profile::ChatGpt, Profile::OpenAiOnly] {
        let host = showing(profile, &["Cottage", "Loft"]).await;
        host.click("Shortlist Cottage").await;
        host.click("Loft, $2,000").await;
        host.wait(300).await;
        assert!(host.model().contains("shortlisted: Cottage, Loft."), "{profile:?}");
        host.click("Shortlist Cottage").await;
        host.wait(300).await;
        assert!(host.model().contains("shortlisted: Loft.") && host.model().messages.is_empty());

        host.mount(crate::main).await;
        assert_eq!(host.texts_of(".ui-pin[aria-pressed=true]"), ["$2,000"]);
    }
}

#[wasm_bindgen_test]
async fn says_so_when_there_are_no_homes() {
    assert!(showing(Profile::Strict, &[]).await.text().contains("No homes to show"));
}
