//! The tasks widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Tasks);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use tasks::tools::*;
    widget_protocol::Widget::new("The tasks, grouped by category, with a checkbox for each.")
        .tool::<CreateTasks>()
        .tool::<ShowTasks>()
        .tool::<SetTaskDone>()
        .border(true)
        .export();
}
