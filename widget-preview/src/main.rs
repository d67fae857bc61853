//! The preview page, as Trunk builds it.

fn main() {
    #[cfg(target_arch = "wasm32")]
    widget_preview::start();
}
