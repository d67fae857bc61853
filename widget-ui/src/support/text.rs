//! Props as parts of views. Each closure type in a view is more code, so components share these.

use leptos::prelude::*;

pub fn text(prop: TextProp) -> impl Fn() -> Oco<'static, str> + Clone + Send + Sync + 'static {
    move || prop.get()
}

/// An attribute that is left out while it is `None`.
pub fn attribute(
    value: impl Fn() -> Option<String> + Send + Sync + 'static,
) -> Signal<Option<String>> {
    Signal::derive(value)
}

/// An optional prop as an attribute.
pub fn optional(prop: Option<TextProp>) -> Signal<Option<String>> {
    attribute(move || prop.as_ref().map(|it| it.get().into_owned()))
}

/// An ARIA state, which is a word and not a boolean attribute.
pub fn aria(state: impl Fn() -> bool + Send + Sync + 'static) -> Signal<Option<String>> {
    attribute(move || Some(state().to_string()))
}
