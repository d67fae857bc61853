use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! {
        <Shell title="Weekend plan" subtitle="3 days" actions=|| view! { <DisplayModeButton /> }>
            <p>"The body of the widget."</p>
        </Shell>
    }
}
