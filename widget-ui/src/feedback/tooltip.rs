use gloo_events::EventListener;
use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;

use crate::support::{dom, floating, style::use_style};

/// A note that shows while its child, which must take the focus, has it or the pointer. Escape hides it.
#[component]
pub fn Tooltip(
    /// The note.
    #[prop(into)]
    text: TextProp,
    children: Children,
) -> impl IntoView {
    use_style(floating::CSS);
    use_style(include_str!("tooltip.css"));
    let (anchor, tip) = (NodeRef::<html::Span>::new(), NodeRef::<html::Span>::new());
    let shown = RwSignal::new(false);
    Effect::new(move |last: Option<Option<EventListener>>| {
        let (child, tip) = (anchor.get()?.first_element_child()?, tip.get()?);
        _ = child.set_attribute("aria-describedby", &tip.id());
        _ = tip.toggle_popover_with_force(shown.get());
        if !shown.get() {
            // Making room searches the page, which a tooltip on each row must not do as it mounts.
            if last.flatten().is_some() {
                floating::make_room();
            }
            return None;
        }
        floating::place(&tip, &child);
        Some(EventListener::new(&window(), "keydown", move |event| {
            if event.unchecked_ref::<web_sys::KeyboardEvent>().key() == "Escape" {
                shown.set(false);
            }
        }))
    });
    view! {
        <span class="ui-anchor" node_ref=anchor on:pointerenter=move |_| shown.set(true) on:pointerleave=move |_| shown.set(false)
            on:focusin=move |_| shown.set(true) on:focusout=move |_| _ = shown.try_set(false)>
            {children()}
            <span class="ui-floating ui-tooltip" role="tooltip" popover="manual" id=dom::new_id() node_ref=tip>
                {crate::support::text::text(text)}
            </span>
        </span>
    }
}
