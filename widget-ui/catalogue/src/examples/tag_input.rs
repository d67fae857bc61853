use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let tags = RwSignal::new(vec!["quiet".to_string()]);
    view! { <TagInput label="Tags" value=tags hint="Enter or a comma adds one" /> }
}
