use leptos::prelude::*;

use crate::support::style::use_style;

/// A bordered box. An [`Image`](crate::Image) that comes first fills its top.
#[component]
pub fn Card(children: Children) -> impl IntoView {
    use_style(include_str!("card.css"));
    view! { <div class="ui-card">{children()}</div> }
}
