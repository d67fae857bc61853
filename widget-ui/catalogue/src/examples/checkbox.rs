use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let breakfast = RwSignal::new(true);
    view! { <Checkbox label="With breakfast" value=breakfast /> }
}
