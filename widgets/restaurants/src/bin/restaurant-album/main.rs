//! The restaurant-album widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Album);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use restaurants::tools::*;
    use widget_protocol::wire::DisplayMode::*;
    widget_protocol::Widget::new("A picture of the best-known dish of each restaurant.")
        .tool::<ShowRestaurantAlbum>()
        .display_modes(&[Inline, Fullscreen])
        .border(true)
        .export();
}
