use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! { <Skeleton lines=3 /> }
}
