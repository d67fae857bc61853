//! On or off.

use leptos::prelude::*;

use crate::support::{Bound, style::use_style, text::text};

/// A checkbox, with its label.
#[component]
pub fn Checkbox(
    /// Shown after it.
    #[prop(into)]
    label: TextProp,
    /// Whether it is ticked.
    #[prop(into)]
    value: Bound<bool>,
) -> impl IntoView {
    toggle("checkbox", label, value)
}

/// A setting that takes effect at once.
#[component]
pub fn Switch(
    /// Shown after it.
    #[prop(into)]
    label: TextProp,
    /// Whether it is on.
    #[prop(into)]
    value: Bound<bool>,
) -> impl IntoView {
    use_style(include_str!("switch.css"));
    toggle("switch", label, value)
}

fn toggle(role: &'static str, label: TextProp, value: Bound<bool>) -> impl IntoView {
    use_style(include_str!("toggle.css"));
    view! {
        <label class="ui-toggle">
            <input type="checkbox" class=["ui-", role].concat() role=role prop:checked=value.reader()
                on:change=move |event| value.set(event_target_checked(&event)) />
            {text(label)}
        </label>
    }
}
