use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let notes = RwSignal::new(String::new());
    view! { <Textarea label="Notes" value=notes /> }
}
