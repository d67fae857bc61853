//! The restaurant-map widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::RestaurantMap);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use restaurants::tools::*;
    use widget_protocol::wire::DisplayMode::*;
    let widget = widget_protocol::Widget::new(
        "The restaurants on a map, with the details of the one that is selected.",
    )
    .tool::<ShowRestaurantMap>()
    .display_modes(&[Inline, Fullscreen])
    .border(true);
    samples::allow_tiles(widget).export();
}
