//! The kanban widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod details;
#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Kanban);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use kanban::tools::*;
    use widget_protocol::wire::DisplayMode::*;
    widget_protocol::Widget::new("The board, with cards that the user can drag and open.")
        .tool::<CreateBoard>()
        .tool::<ShowBoard>()
        .tool::<MoveCard>()
        .tool::<GetCardDetails>()
        .display_modes(&[Inline, Fullscreen])
        .border(true)
        .export();
}
