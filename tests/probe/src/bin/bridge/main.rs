//! A widget with a button for each thing that a view can ask of its host.

mod tools;
#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Bridge);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use widget_protocol::wire::DisplayMode;
    widget_protocol::Widget::new("Buttons.")
        .tool::<tools::ReadNote>()
        .tool::<tools::WriteNote>()
        .view_tool::<tools::Highlight>()
        .display_modes(&[DisplayMode::Inline, DisplayMode::Fullscreen])
        .connect_domain("https://api.example.com")
        .export();
}
