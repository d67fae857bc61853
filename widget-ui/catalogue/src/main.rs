//! Each component of widget-ui, running beside its code. The page needs no host.

#[cfg(target_arch = "wasm32")]
mod examples;
#[cfg(target_arch = "wasm32")]
mod page;

#[cfg(target_arch = "wasm32")]
fn main() {
    use leptos::prelude::*;

    // The benchmark weighs an example by building it alone. Past the last, the page is empty.
    const ONLY: Option<fn() -> AnyView> = match option_env!("CATALOGUE_ONLY") {
        None => None,
        Some(index) => match usize::from_str_radix(index, 10) {
            Ok(index) if index < examples::ALL.len() => Some(examples::ALL[index].view),
            _ => Some(|| view! { <p>"Nothing"</p> }.into_any()),
        },
    };
    widget_core::mount(
        const { if let Some(only) = ONLY { only } else { || page::Catalogue().into_any() } },
    );
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    widget_protocol::Widget::new("Each component, with its code.").export();
}
