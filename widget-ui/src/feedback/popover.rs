use leptos::{ev::Event, prelude::*};

use crate::{
    Button, IconData, icons,
    support::{
        dom, floating,
        style::use_style,
        text::{aria, text},
    },
};

/// A button that opens a panel beside it. Escape or a click elsewhere closes that.
#[component]
pub fn Popover(
    /// The button's text.
    #[prop(into)]
    label: TextProp,
    /// The button's icon.
    #[prop(default = icons::LuChevronDown)]
    icon: IconData,
    children: Children,
) -> impl IntoView {
    popup("dialog", label, icon, children())
}

pub(super) fn popup(
    role: &'static str,
    label: TextProp,
    icon: IconData,
    content: AnyView,
) -> impl IntoView {
    use_style(floating::CSS);
    let (id, is_open) = (dom::new_id(), RwSignal::new(false));
    let toggled = move |event: Event| {
        let panel = dom::listener(&event);
        is_open.set(dom::matches(&panel, ":popover-open"));
        match panel.previous_element_sibling().filter(|_| is_open.get_untracked()) {
            Some(button) => {
                floating::place(&panel, &button);
                _ = dom::find(&panel, "[role=menuitem]").map(|first| first.focus());
            }
            None => {
                _ = panel.remove_attribute("data-placed");
                floating::make_room();
            }
        }
    };
    on_cleanup(|| queue_microtask(floating::make_room));
    let name = text(label.clone());
    view! {
        <span class="ui-anchor">
            <Button icon attr:popovertarget=id.clone() attr:aria-haspopup=role attr:aria-expanded=aria(move || is_open.get())>{text(label)}</Button>
            <div class="ui-floating" popover="auto" id=id role=role aria-label=name on:toggle=toggled>{content}</div>
        </span>
    }
}
