#[path = "../../../../tests/support/mod.rs"]
mod support;

use restaurants::tools::{Chapter, GetClip, ShowRestaurantVideo, Video};
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::DisplayMode;
use widget_host::{Profile, TestHost, json};

async fn showing() -> TestHost {
    let host = TestHost::new(Profile::Strict).mount(crate::main).await;
    let chapters = vec![Chapter { second: 0, title: "Dough".into(), caption: "It rests.".into() }];
    let restaurant = support::two().restaurants.remove(0);
    host.send_result::<ShowRestaurantVideo>(Video { restaurant, title: "Pizza".into(), chapters })
        .await;
    host
}

#[wasm_bindgen_test]
async fn a_clip_that_fails_to_load_can_be_tried_again() {
    let host = showing().await;
    host.take_call::<GetClip>().fail("The disk is away.").await;
    assert_eq!(host.alerts(), ["The clip did not loadThe disk is away.Try again"]);
    host.click("Try again").await;
    assert_eq!((host.calls::<GetClip>().len(), host.alerts().len()), (2, 0));
}

#[wasm_bindgen_test]
async fn offers_picture_in_picture_only_where_the_host_has_it() {
    let host = showing().await;
    host.click("Picture in picture").await;
    assert_eq!(host.display_mode(), DisplayMode::Pip);
    host.click("Back to the conversation").await;
    host.set_context(json!({ "availableDisplayModes": ["inline", "fullscreen"] })).await;
    let is_shown = |name: &str| host.find(&format!("[aria-label='{name}']")).offset_width() > 0;
    assert_eq!([is_shown("Picture in picture"), is_shown("Fullscreen")], [false, true]);
}
