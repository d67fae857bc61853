//! The dice widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Dice);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use dice::tools::*;
    widget_protocol::Widget::new("A die showing the roll, with a button to roll it again.")
        .tool::<RollDice>()
        .tool::<RenderDiceWidget>()
        .border(true)
        .export();
}
