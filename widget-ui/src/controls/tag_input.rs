use leptos::{
    ev::{Event, KeyboardEvent},
    html,
    prelude::*,
};
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, InputEvent};

use super::field::Field;
use crate::{
    Bound, Icon, Word, icons,
    support::{style::use_style, text::text},
};

/// A set of short texts. Enter, a comma or leaving the field adds one, and Backspace removes the last.
#[component]
pub fn TagInput(
    /// Shown above it.
    #[prop(into)]
    label: TextProp,
    /// The tags. None is added twice.
    #[prop(into)]
    value: Bound<Vec<String>>,
    /// Shown under it.
    #[prop(optional, into)]
    hint: TextProp,
) -> impl IntoView {
    const COMMAS: [char; 4] = [',', '，', '、', '،'];
    use_style(include_str!("tag_input.css"));
    let (field, node) = (Field::new(), NodeRef::<html::Input>::new());
    let add = move |event: &Event| {
        let (input, mut tags) = (event_target::<HtmlInputElement>(event), value.peek());
        let count = tags.len();
        for tag in input.value().split(COMMAS).map(str::trim) {
            if !tag.is_empty() && !tags.iter().any(|other| other == tag) {
                tags.push(tag.into());
            }
        }
        input.set_value("");
        if tags.len() > count {
            value.set(tags);
        }
    };
    let remove = move |index: usize| {
        value.set(
            value
                .peek()
                .into_iter()
                .enumerate()
                .filter(|it| it.0 != index)
                .map(|it| it.1)
                .collect(),
        );
        _ = node.get_untracked().map(|input| input.focus());
    };
    let press = move |event: KeyboardEvent| match (
        event.key().as_str(),
        event_target_value(&event).is_empty(),
    ) {
        _ if event.is_composing() => {}
        ("Enter", false) => {
            event.prevent_default();
            add(&event);
        }
        ("Backspace", true) => remove(value.peek().len().saturating_sub(1)),
        _ => {}
    };
    let typed = move |event: Event| {
        // An input method's comma comes with words that are not yet converted.
        let is_composing = event.unchecked_ref::<InputEvent>().is_composing();
        if !is_composing && event_target_value(&event).contains(COMMAS) {
            add(&event);
        }
    };
    // Removing a field that has the focus blurs it too, after its signals have gone.
    let leave =
        move |event: leptos::ev::FocusEvent| _ = node.try_get_untracked().inspect(|_| add(&event));
    let remove_word = Word::Remove.or("Remove");
    let tag = move |(index, tag): (usize, String)| {
        let name = format!("{} {tag}", remove_word.get());
        view! {
            <span>{text(tag.into())}<button type="button" aria-label=name on:click=move |_| remove(index)><Icon icon=icons::LuX /></button></span>
        }
    };
    let control = view! {
        <div class="ui-input ui-tags">
            {move || value.get().into_iter().enumerate().map(&tag).collect_view()}
            <input id=field.id.clone() aria-describedby=field.note_id() node_ref=node on:keydown=press on:input=typed
                on:compositionend=move |event| typed(event.into()) on:blur=leave />
        </div>
    };
    field.around(label, hint, control.into_any())
}
