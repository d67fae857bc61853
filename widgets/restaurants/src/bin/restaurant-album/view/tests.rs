#[path = "../../../../tests/support/mod.rs"]
mod support;

use restaurants::tools::ShowRestaurantAlbum;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_host::{Profile, TestHost};

#[wasm_bindgen_test]
async fn turns_pages_around_both_ends() {
    let host = TestHost::new(Profile::Minimal).mount(crate::main).await;
    host.send_result::<ShowRestaurantAlbum>(support::two()).await;
    for (button, caption) in [
        ("Previous", "RamenKettle · 2 of 2"),
        ("Next", "MargheritaEmber · 1 of 2"),
        ("Ramen", "RamenKettle · 2 of 2"),
    ] {
        host.click(button).await;
        assert_eq!(host.text_of("figcaption > div"), caption);
    }
}
