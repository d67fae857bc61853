use images::tools::{HostFile, ShowImages, Tray};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use widget_host::{Feature, Profile, TestHost, json};

use super::{export::adjust, state::Look};

wasm_bindgen_test_configure!(run_in_browser);

async fn showing(profile: Profile, files: Vec<HostFile>) -> TestHost {
    let host = TestHost::new(profile).mount(crate::main).await;
    host.on("getFileDownloadUrl", |_| json!({ "downloadUrl": "data:image/png;base64," }));
    host.send_result::<ShowImages>(Tray { files }).await;
    host
}

#[wasm_bindgen_test]
async fn the_model_gets_the_ids_and_never_the_look() {
    let given = HostFile { file_id: "file_given".into(), name: "given.png".into() };
    let host = showing(Profile::ChatGpt, vec![given]).await;
    host.fill("[type=range]", "173").await;
    host.click("From your library").await;
    host.wait(300).await;
    assert_eq!(host.model().widget_state["imageIds"], json!(["file_given", "file_selected"]));
    assert!(!host.model().contains("173") && !host.model().contains("brightness"));

    host.mount(crate::main).await;
    assert_eq!(host.find_all(".thumbnails button").len(), 2);
    assert!(
        host.find(".editor > img").get_attribute("style").unwrap().contains("brightness(173%)")
    );
}

#[wasm_bindgen_test]
async fn without_a_file_api_it_says_what_to_do_and_still_saves() {
    let host = showing(Profile::Strict, vec![]).await;
    assert!(host.text().contains("attach it to a message") && !host.text().contains("library"));
    host.click("Try a sample").await;
    host.wait(200).await;
    host.click("Download").await;
    let resource = &host.uses_of(Feature::Download)[0]["contents"][0]["resource"];
    assert_eq!(resource["uri"], "file:///Sample%20picture-adjusted.png");
    assert!(resource["blob"].as_str().unwrap().starts_with("iVBOR"));
}

#[wasm_bindgen_test]
fn adjusts_pixels_as_css_does() {
    let adjusted = |look| {
        let mut pixel = [200, 100, 0, 9];
        adjust(&mut pixel, look);
        pixel
    };
    assert_eq!(adjusted(Look::default()), [200, 100, 0, 9]);
    assert_eq!(adjusted(Look { brightness: 150, ..Look::default() }), [255, 150, 0, 9]);
    assert_eq!(adjusted(Look { saturation: 0, ..Look::default() }), [114, 114, 114, 9]);
}
