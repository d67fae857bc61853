//! The restaurant-video widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Player);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use restaurants::tools::*;
    use widget_protocol::wire::DisplayMode::*;
    widget_protocol::Widget::new("A restaurant's clip, with its chapters.")
        .tool::<ShowRestaurantVideo>()
        .tool::<GetClip>()
        .display_modes(&[Inline, Fullscreen, Pip])
        .border(true)
        .export();
}
