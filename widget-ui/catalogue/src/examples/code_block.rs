use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! { <CodeBlock code="cargo widget build --server" /> }
}
