//! The listings widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod picture;
#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Listings);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use listings::tools::*;
    let widget = widget_protocol::Widget::new(
        "The chosen homes as cards and on a map. The user can shortlist them.",
    )
    .tool::<Search>()
    .tool::<RenderListingsWidget>()
    .border(true);
    samples::allow_tiles(widget).export();
}
