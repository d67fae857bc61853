use leptos::{ev::MouseEvent, prelude::*};
use widget_core::use_host;

use crate::support::{style::use_style, text::attribute};

/// A link that the host opens, since a frame cannot. One that is not `http`, `https`, `mailto` or
/// `tel` stays plain text.
#[component]
pub fn Link(
    /// An absolute URL.
    #[prop(into)]
    href: TextProp,
    children: Children,
) -> impl IntoView {
    use_style(
        ".ui-link[href]{color:var(--color-text-info,light-dark(#174fa8,#a8c7fa));text-underline-offset:2px}",
    );
    let host = use_host();
    let href = attribute(move || Some(href.get().into_owned()).filter(|url| is_safe(url)));
    let target = href.clone();
    let open = move |event: MouseEvent| {
        event.prevent_default();
        if let Some(url) = target() {
            host.spawn(host.open_link(url));
        }
    };
    view! { <a class="ui-link" href=href on:click=open>{children()}</a> }
}

fn is_safe(url: &str) -> bool {
    let starts_with =
        |scheme: &&str| url.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme));
    ["https://", "http://", "mailto:", "tel:"].iter().any(starts_with)
}
