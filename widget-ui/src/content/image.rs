use leptos::prelude::*;

use crate::support::{
    style::use_style,
    text::{attribute, flag, text},
};

/// A picture that holds its place while it loads, and shows its description if it cannot.
///
/// `src` is a `data:` URL, or on a domain that the widget declares with `resource_domain`.
#[component]
pub fn Image(
    /// Where it is.
    #[prop(into)]
    src: TextProp,
    /// What it shows. Empty if the text beside it says as much.
    #[prop(into)]
    alt: TextProp,
    /// Width to height, as CSS writes it. The picture is cropped to fit.
    #[prop(default = "4/3")]
    ratio: &'static str,
) -> impl IntoView {
    picture("ui-image", ratio, src, alt.clone(), alt)
}

/// A person's picture, or else their initials.
#[component]
pub fn Avatar(
    /// Their name.
    #[prop(into)]
    name: TextProp,
    /// Their picture.
    #[prop(optional, into)]
    src: TextProp,
) -> impl IntoView {
    let whole = name.clone();
    let initials = move || {
        whole
            .get()
            .split_whitespace()
            .take(2)
            .filter_map(|word| word.chars().next())
            .collect::<String>()
    };
    picture("ui-image ui-avatar", "1", src, name, initials.into())
}

fn picture(
    class: &'static str,
    ratio: &str,
    src: TextProp,
    alt: TextProp,
    stand_in: TextProp,
) -> impl IntoView + use<> {
    use_style(include_str!("image.css"));
    let failed = RwSignal::new(String::new());
    let (tried, checked) = (src.clone(), src.clone());
    let is_missing = flag(move || checked.get().is_empty() || checked.get() == *failed.read());
    let (described, named) = (alt.clone(), alt);
    let role =
        attribute(move || Some(if described.get().is_empty() { "none" } else { "img" }.into()));
    view! {
        <span class=class style=["aspect-ratio:", ratio].concat() role=role
            aria-label=attribute(move || Some(named.get().into_owned()).filter(|it| !it.is_empty()))>
            <img src=text(src) alt="" draggable="false" hidden=is_missing on:error=move |_| _ = failed.try_set(tried.get().into_owned()) />
            <span aria-hidden="true">{text(stand_in)}</span>
        </span>
    }
}
