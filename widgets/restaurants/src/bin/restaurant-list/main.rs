//! The restaurant-list widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::RankedList);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use restaurants::tools::*;
    widget_protocol::Widget::new(
        "The restaurants in order, each with a button to make it a favourite.",
    )
    .tool::<FindRestaurants>()
    .tool::<ShowRestaurantList>()
    .border(true)
    .export();
}
