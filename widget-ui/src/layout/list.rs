use leptos::prelude::*;

use crate::support::{style::use_style, text::text};

/// Rows with a rule between them. Its children are [`ListItem`]s.
#[component]
pub fn List(
    /// Numbers the rows.
    #[prop(optional)]
    ranked: bool,
    children: Children,
) -> impl IntoView {
    use_style(include_str!("list.css"));
    // Safari takes the role away from a list without markers.
    view! { <ol class="ui-list" role="list" data-ranked=ranked>{children()}</ol> }
}

/// A row of a [`List`]. Its children go at its end.
#[component]
pub fn ListItem(
    /// The first line.
    #[prop(into)]
    title: TextProp,
    /// The second line.
    #[prop(optional, into)]
    detail: TextProp,
    /// A picture or an icon, at its start.
    #[prop(optional, into)]
    leading: ViewFnOnce,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <li>
            {leading.run()}
            <div class="ui-list-text"><strong dir="auto">{text(title)}</strong><span class="ui-muted" dir="auto">{text(detail)}</span></div>
            {children.map(|children| children())}
        </li>
    }
}
