//! The restaurant-carousel widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Cards);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use restaurants::tools::*;
    widget_protocol::Widget::new("A card for each restaurant, in a row that scrolls.")
        .tool::<ShowRestaurantCarousel>()
        .border(true)
        .export();
}
