//! The explorer widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod charts;
#[cfg(target_arch = "wasm32")]
mod loading;
#[cfg(target_arch = "wasm32")]
mod table;
#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Explorer);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use explorer::tools::*;
    use widget_protocol::wire::DisplayMode::*;
    widget_protocol::Widget::new(
        "Charts and a table of the orders, with filters that the user can change.",
    )
    .tool::<ExploreOrders>()
    .tool::<GetOrders>()
    .display_modes(&[Inline, Fullscreen])
    .view_tool::<FilterOrders>()
    .border(true)
    .export();
}
