use leptos::prelude::*;

use crate::support::style::use_style;

const CSS: &str = include_str!("stack.css");

/// Children one under another.
#[component]
pub fn Stack(
    /// Pixels between them.
    #[prop(default = 12)]
    gap: u32,
    children: Children,
) -> impl IntoView {
    flow("ui-stack", format!("gap:{gap}px"), children)
}

/// Children side by side, wrapping where there is no room.
#[component]
pub fn Row(
    /// Pixels between them.
    #[prop(default = 8)]
    gap: u32,
    /// Pushes them apart, to both ends.
    #[prop(optional)]
    spread: bool,
    children: Children,
) -> impl IntoView {
    flow(if spread { "ui-row ui-spread" } else { "ui-row" }, format!("gap:{gap}px"), children)
}

/// Children in as many equal columns as fit.
#[component]
pub fn Grid(
    /// The least width of a column, in pixels.
    #[prop(default = 200)]
    min: u32,
    children: Children,
) -> impl IntoView {
    flow("ui-grid", format!("--min:{min}px"), children)
}

fn flow(class: &'static str, style: String, children: Children) -> impl IntoView {
    use_style(CSS);
    view! { <div class=class style=style>{children()}</div> }
}
