use leptos::{
    ev::{KeyboardEvent, MouseEvent},
    prelude::*,
};

use super::popover::popup;
use crate::{
    IconData, icons,
    support::{dom, style::use_style},
};

/// A button that opens a list of [`MenuItem`]s. The arrows move among them.
#[component]
pub fn Menu(
    /// The button's text.
    #[prop(into)]
    label: TextProp,
    /// The button's icon.
    #[prop(default = icons::LuEllipsis)]
    icon: IconData,
    children: Children,
) -> impl IntoView {
    use_style(include_str!("menu.css"));
    let press = |event: KeyboardEvent| match event.key().as_str() {
        "Tab" => close(&event),
        _ => _ = dom::rove(&event, &dom::find_all(&dom::listener(&event), "[role=menuitem]")),
    };
    popup(
        "menu",
        label,
        icon,
        view! { <div class="ui-menu" on:keydown=press>{children()}</div> }.into_any(),
    )
}

/// An action in a [`Menu`].
#[component]
pub fn MenuItem(
    /// Runs when it is chosen, after the menu has closed.
    #[prop(into)]
    on_press: Callback<()>,
    children: Children,
) -> impl IntoView {
    let click = move |event: MouseEvent| {
        close(&event);
        on_press.run(());
    };
    view! { <button type="button" role="menuitem" tabindex="-1" on:click=click>{children()}</button> }
}

fn close(event: &web_sys::Event) {
    _ = dom::closest(event, "[popover]").map(|menu| menu.hide_popover());
}
