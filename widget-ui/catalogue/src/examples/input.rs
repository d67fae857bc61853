use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let city = RwSignal::new(String::new());
    view! { <Input label="City" value=city hint="Where the trip starts" /> }
}
