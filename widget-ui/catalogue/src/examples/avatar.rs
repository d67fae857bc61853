use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! { <Row><Avatar name="Design team" /><Avatar name="Support" /></Row> }
}
