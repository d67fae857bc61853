#[path = "../../../../tests/support/mod.rs"]
mod support;

use restaurants::tools::ShowRestaurantMap;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::DisplayMode;
use widget_host::{Profile, TestHost};

#[wasm_bindgen_test]
async fn the_place_and_selection_outlast_a_reload_into_fullscreen() {
    let host = TestHost::new(Profile::Strict).mount(crate::main).await;
    host.send_result::<ShowRestaurantMap>(support::two()).await;
    let pin = || host.find(".ui-pin").get_attribute("style");
    let fitted = pin();
    host.click("Kettle, ★ 4.5").await;
    host.click("Zoom out").await;
    let zoomed = pin();
    assert_ne!(zoomed, fitted);

    host.click("Fullscreen").await;
    assert_eq!(host.display_mode(), DisplayMode::Fullscreen);
    host.mount(crate::main).await;
    assert_eq!((host.text_of("section h2"), pin()), ("Kettle".into(), zoomed));
    assert!(!host.model().contains("zoom"));
}
