use leptos::{ev::MouseEvent, prelude::*};

use crate::{
    Icon, IconData,
    support::{
        style::use_style,
        text::{aria, attribute, flag, optional},
    },
};

/// How much a [`Button`] stands out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// The one main action.
    Primary,
    /// Any other.
    #[default]
    Secondary,
    /// No border, for toolbars.
    Quiet,
    /// It destroys something.
    Danger,
}

/// A button. While busy or disabled it keeps the focus, and does nothing.
#[component]
pub fn Button(
    /// Runs on a click, a tap, Enter or Space.
    #[prop(optional, into)]
    on_press: Option<Callback<()>>,
    /// How much it stands out.
    #[prop(optional)]
    variant: Variant,
    /// Goes before the children.
    #[prop(optional, into)]
    icon: Option<Signal<IconData>>,
    /// Its name, where the children do not give one.
    #[prop(optional, into)]
    label: Option<TextProp>,
    /// Shows a spinner.
    #[prop(optional, into)]
    busy: Signal<bool>,
    /// Greys it out.
    #[prop(optional, into)]
    disabled: Signal<bool>,
    /// Takes it out of the page, as where the host lacks its feature.
    #[prop(optional, into)]
    hidden: Signal<bool>,
    /// Makes it a toggle, and says whether it is on.
    #[prop(optional, into)]
    pressed: Option<Signal<bool>>,
    /// Submits the [`Form`](crate::Form) around it.
    #[prop(optional)]
    submit: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    use_style(include_str!("button.css"));
    let is_inert = move || busy.get() || disabled.get();
    let click = move |event: MouseEvent| match (is_inert(), on_press) {
        (true, _) => event.prevent_default(),
        (false, Some(on_press)) => on_press.run(()),
        (false, None) => {}
    };
    let is_round = children.is_none();
    let class = match variant {
        Variant::Primary => "ui-button ui-primary",
        Variant::Secondary => "ui-button",
        Variant::Quiet => "ui-button ui-quiet",
        Variant::Danger => "ui-button ui-danger",
    };
    view! {
        <button type=if submit { "submit" } else { "button" } class=class data-round=is_round hidden=flag(move || hidden.get())
            aria-label=optional(label.clone()) title=optional(label.filter(|_| is_round))
            aria-busy=aria(move || busy.get()) aria-disabled=aria(is_inert)
            aria-pressed=attribute(move || pressed.map(|it| it.get().to_string())) on:click=click>
            {icon.map(|icon| view! { <Icon icon /> }.into_any())}
            {children.map(|children| children())}
        </button>
    }
}
