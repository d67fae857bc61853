//! Props as parts of views. Each closure type in a view is more code, so components share these.

use std::sync::Arc;

use leptos::prelude::*;

pub fn text(prop: TextProp) -> impl Fn() -> Oco<'static, str> + Clone + Send + Sync + 'static {
    move || prop.get()
}

/// A reactive value behind one type. It is far less code than a `Signal` of each `T`.
pub type Shared<T> = Arc<dyn Fn() -> T + Send + Sync>;

/// An attribute that is left out while it is `None`.
pub fn attribute(
    value: impl Fn() -> Option<String> + Send + Sync + 'static,
) -> Shared<Option<String>> {
    Arc::new(value)
}

/// A boolean attribute or property.
pub fn flag(value: impl Fn() -> bool + Send + Sync + 'static) -> Shared<bool> {
    Arc::new(value)
}

/// An optional prop as an attribute.
pub fn optional(prop: Option<TextProp>) -> Shared<Option<String>> {
    attribute(move || prop.as_ref().map(|it| it.get().into_owned()))
}

/// An ARIA state, which is a word and not a boolean attribute.
pub fn aria(state: impl Fn() -> bool + Send + Sync + 'static) -> Shared<Option<String>> {
    word(flag(state))
}

fn word(state: Shared<bool>) -> Shared<Option<String>> {
    attribute(move || Some(if state() { "true" } else { "false" }.into()))
}

/// Lower case by the browser's tables, which Rust's own would add to the page.
pub fn lowercase(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        js_sys::JsString::from(text).to_lower_case().into()
    }
}
