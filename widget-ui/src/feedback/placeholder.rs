//! What stands where content is not.

use leptos::prelude::*;

use crate::{
    Button, Icon, IconData, Word, icons,
    support::{style::use_style, text::text},
};

/// Grey lines that hold the place of what is loading.
#[component]
pub fn Skeleton(
    /// How many.
    #[prop(default = 3)]
    lines: u32,
    /// The height of each, in pixels.
    #[prop(default = 16)]
    height: u32,
) -> impl IntoView {
    use_style(include_str!("skeleton.css"));
    let (style, lines) = (format!("--height:{height}px"), "<i></i>".repeat(lines as usize));
    view! { <div class="ui-skeleton" role="status" style=style><div inner_html=lines /><span class="ui-unseen">{text(Word::Loading.or("Loading"))}</span></div> }
}

/// Says that there is nothing to show. The children are what the user can do about it.
#[component]
pub fn Empty(
    /// What is missing.
    #[prop(into)]
    title: TextProp,
    /// Why, or what to try.
    #[prop(optional, into)]
    detail: TextProp,
    /// Goes above.
    #[prop(default = icons::LuInbox)]
    icon: IconData,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    state("status", icon, title, detail, children.map(|children| children()))
}

/// Says that a part of the view failed.
#[component]
pub fn ErrorState(
    /// What failed.
    #[prop(into)]
    title: TextProp,
    /// Why.
    #[prop(optional, into)]
    detail: TextProp,
    /// Adds a button to try again.
    #[prop(optional, into)]
    on_retry: Option<Callback<()>>,
) -> impl IntoView {
    let retry = |on_press| {
        view! { <Button on_press>{text(Word::TryAgain.or("Try again"))}</Button> }.into_any()
    };
    state("alert", icons::LuCircleAlert, title, detail, on_retry.map(retry))
}

fn state(
    role: &'static str,
    icon: IconData,
    title: TextProp,
    detail: TextProp,
    action: Option<AnyView>,
) -> impl IntoView {
    use_style(include_str!("state.css"));
    view! {
        <div class="ui-state" role=role>
            <Icon icon />
            <strong>{text(title)}</strong>
            <span class="ui-muted">{text(detail)}</span>
            {action}
        </div>
    }
}
