use leptos::prelude::*;
use widget_core::use_format;

use super::{CSS, axis::Axis, mark};
use crate::support::{style::use_style, text::text};

/// Labelled values as horizontal bars, which keeps the labels readable on a phone.
#[component]
pub fn BarChart(
    /// Its caption.
    #[prop(into)]
    label: TextProp,
    /// Each bar's label and value.
    #[prop(into)]
    bars: Signal<Vec<(String, f64)>>,
    /// Writes a value. The default is short, like `1.2K`.
    #[prop(optional, into)]
    format: Option<Callback<f64, String>>,
) -> impl IntoView {
    let numbers = use_format();
    let write = move |value| format.map_or_else(|| numbers.compact(value), |it| it.run(value));
    use_style(CSS);
    use_style(include_str!("bar.css"));
    let rows = move || {
        let mut bars = bars.get();
        bars.retain(|(_, value)| value.is_finite());
        let axis = Axis::over(bars.iter().map(|(_, value)| *value).chain([0.0]));
        let row = |(name, value): (String, f64)| {
            let (from, to) = (axis.position(value.min(0.0)), axis.position(value.max(0.0)));
            [
                mark("ui-name", String::new(), name),
                mark("ui-bar", format!("--from:{from};--to:{to}"), write(value)),
            ]
        };
        bars.into_iter().flat_map(row).collect_view()
    };
    view! { <figure class="ui-chart"><figcaption>{text(label)}</figcaption><div class="ui-bars">{rows}</div></figure> }
}
