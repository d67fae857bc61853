use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! { <p>"Read the " <Link href="https://example.com/terms">"terms"</Link> "."</p> }
}
