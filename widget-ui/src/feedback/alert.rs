//! Messages and labels in a tone.

use leptos::prelude::*;

use crate::support::style::use_style;

/// The kind of news.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Tone {
    #[default]
    Neutral,
    Info,
    Success,
    Warning,
    Danger,
}

/// A message. Screen readers say it when it appears, and interrupt for [`Tone::Danger`].
#[component]
pub fn Alert(
    /// Its colour.
    #[prop(optional)]
    tone: Tone,
    children: Children,
) -> impl IntoView {
    toned("ui-alert", Some(if tone == Tone::Danger { "alert" } else { "status" }), tone, children)
}

/// A short label.
#[component]
pub fn Badge(
    /// Its colour.
    #[prop(optional)]
    tone: Tone,
    children: Children,
) -> impl IntoView {
    toned("ui-badge", None, tone, children)
}

fn toned(
    class: &'static str,
    role: Option<&'static str>,
    tone: Tone,
    children: Children,
) -> impl IntoView {
    use_style(include_str!("alert.css"));
    let tone = ["neutral", "info", "success", "warning", "danger"][tone as usize];
    view! { <span class=class role=role data-tone=tone dir="auto">{children()}</span> }
}
