use leptos::prelude::*;

use crate::{Bound, Grid, Input, InputKind};

/// The browser's date picker. Its value is `2027-01-31`, or empty.
#[component]
pub fn DateInput(
    /// Shown above it.
    #[prop(into)]
    label: TextProp,
    /// The day.
    #[prop(into)]
    value: Bound<String>,
    /// The first day that it takes.
    #[prop(optional, into)]
    min: TextProp,
    /// The last day that it takes.
    #[prop(optional, into)]
    max: TextProp,
    /// A [`Form`](crate::Form) refuses it empty.
    #[prop(optional)]
    required: bool,
) -> impl IntoView {
    view! { <Input kind=InputKind::Date label value min max required /> }
}

/// Two days. A [`Form`](crate::Form) refuses an end that is before the start.
#[component]
pub fn DateRange(
    /// Shown above the first day.
    #[prop(into)]
    start_label: TextProp,
    /// Shown above the last day.
    #[prop(into)]
    end_label: TextProp,
    /// The first and last day.
    #[prop(into)]
    value: Bound<(String, String)>,
    /// A form refuses either one empty.
    #[prop(optional)]
    required: bool,
) -> impl IntoView {
    let start = Bound::new(move || value.get().0, move |start| value.set((start, value.peek().1)));
    let end = Bound::new(move || value.get().1, move |end| value.set((value.peek().0, end)));
    view! {
        <Grid min=140>
            <DateInput label=start_label value=start required />
            <DateInput label=end_label value=end min=move || start.get() required />
        </Grid>
    }
}
