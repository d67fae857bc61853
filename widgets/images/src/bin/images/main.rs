//! The images widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod export;
#[cfg(target_arch = "wasm32")]
mod state;
#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Images);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use images::tools::*;
    widget_protocol::Widget::new(
        "A tray of pictures that the user can add to, adjust and download.",
    )
    .tool::<ShowImages>()
    // Where the host serves the files that a user selects.
    .resource_domain("https://*.oaiusercontent.com")
    .border(true)
    .export();
}
