use leptos::prelude::*;

use crate::support::{
    style::use_style,
    text::{attribute, text},
};

/// A bar that fills.
#[component]
pub fn Progress(
    /// Says to screen readers what is under way.
    #[prop(into)]
    label: TextProp,
    /// From 0 to 1. Without it, the bar shows only that work goes on.
    #[prop(optional, into)]
    value: Option<Signal<f64>>,
) -> impl IntoView {
    use_style(include_str!("progress.css"));
    let thousandths = attribute(move || value.map(|it| ((it.get() * 1000.0) as u32).to_string()));
    view! { <progress class="ui-progress" max="1000" value=thousandths aria-label=text(label) /> }
}
