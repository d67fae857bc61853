use leptos::prelude::*;
use web_sys::HtmlInputElement;
use widget_core::use_format;

use crate::support::{Bound, style::use_style, text::text};

/// A number in a range, with its label and its value.
#[component]
pub fn Slider(
    /// Shown above it.
    #[prop(into)]
    label: TextProp,
    /// The number.
    #[prop(into)]
    value: Bound<f64>,
    /// The least.
    #[prop(default = 0.0)]
    min: f64,
    /// The greatest.
    #[prop(default = 100.0)]
    max: f64,
    /// What an arrow key adds.
    #[prop(default = 1.0)]
    step: f64,
    /// Writes the value, such as with its unit.
    #[prop(optional, into)]
    format: Option<Callback<f64, String>>,
) -> impl IntoView {
    use_style(include_str!("slider.css"));
    let numbers = use_format();
    let shown = text(
        (move || format.map_or_else(|| numbers.number(value.get()), |it| it.run(value.get())))
            .into(),
    );
    let slide = move |event| value.set(event_target::<HtmlInputElement>(&event).value_as_number());
    view! {
        <label class="ui-slider">
            <span>{text(label)}</span>
            <span class="ui-muted" aria-hidden="true">{shown.clone()}</span>
            <input type="range" prop:min=min prop:max=max prop:step=step prop:value=value.reader() aria-valuetext=shown on:input=slide />
        </label>
    }
}
