//! Choosing one of several values.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::field::Field;
use crate::support::{
    Bound, Choice, Choices, dom,
    style::use_style,
    text::{flag, text},
};

#[wasm_bindgen]
extern "C" {
    type SelectElement;

    #[wasm_bindgen(method, getter, js_name = selectedIndex)]
    fn selected_index(this: &SelectElement) -> usize;
}

/// The browser's drop-down list.
#[component]
pub fn Select<T: Clone + PartialEq + Send + Sync + 'static>(
    /// Shown above it.
    #[prop(into)]
    label: TextProp,
    /// What is chosen.
    #[prop(into)]
    value: Bound<T>,
    /// What can be.
    options: Vec<Choice<T>>,
    /// Shown under it.
    #[prop(optional, into)]
    hint: TextProp,
) -> impl IntoView {
    select(label, hint, Choices::of(value, options))
}

fn select(label: TextProp, hint: TextProp, Choices { labels, chosen }: Choices) -> impl IntoView {
    let field = Field::new();
    use_style(include_str!("select.css"));
    let option = |(index, label)| {
        view! { <option prop:selected=flag(move || chosen.get() == index)>{text(label)}</option> }
    };
    let change = move |event| chosen.set(event_target::<SelectElement>(&event).selected_index());
    let control = view! {
        <select class="ui-input" id=field.id.clone() aria-describedby=field.note_id() on:change=change>
            {labels.into_iter().enumerate().map(option).collect_view()}
        </select>
    };
    field.around(label, hint, control.into_any())
}

/// Radio buttons, one under another.
#[component]
pub fn RadioGroup<T: Clone + PartialEq + Send + Sync + 'static>(
    /// Shown above them.
    #[prop(into)]
    label: TextProp,
    /// What is chosen. With a value that is not among the options, nothing is.
    #[prop(into)]
    value: Bound<T>,
    /// What can be.
    options: Vec<Choice<T>>,
) -> impl IntoView {
    use_style(include_str!("radio_group.css"));
    radios("ui-radios", label, Choices::of(value, options))
}

/// A few short options side by side. To a keyboard and a screen reader they are radio buttons.
#[component]
pub fn Segmented<T: Clone + PartialEq + Send + Sync + 'static>(
    /// Names them for screen readers.
    #[prop(into)]
    label: TextProp,
    /// What is chosen.
    #[prop(into)]
    value: Bound<T>,
    /// What can be.
    options: Vec<Choice<T>>,
) -> impl IntoView {
    use_style(include_str!("segmented.css"));
    radios("ui-segmented", label, Choices::of(value, options))
}

fn radios(
    class: &'static str,
    label: TextProp,
    Choices { labels, chosen }: Choices,
) -> impl IntoView {
    let name = dom::new_id();
    let radio = |(index, label)| {
        let checked = flag(move || chosen.get() == index);
        view! {
            <label><input type="radio" name=name.clone() prop:checked=checked on:change=move |_| chosen.set(index) />{text(label)}</label>
        }
    };
    view! {
        <fieldset class=class>
            <legend>{text(label)}</legend>
            {labels.into_iter().enumerate().map(radio).collect_view()}
        </fieldset>
    }
}
