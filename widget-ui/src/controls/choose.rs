//! Choosing one of several values.

use leptos::{html, prelude::*};

use super::field::Field;
use crate::support::{
    Bound, Choice, Choices, dom,
    style::use_style,
    text::{flag, text},
};

/// The browser's drop-down list.
#[component]
pub fn Select<T: Clone + PartialEq + Send + Sync + 'static>(
    /// Shown above it.
    #[prop(into)]
    label: TextProp,
    /// What is chosen. With a value that is not among the options, it is blank.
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
    let (field, node) = (Field::new(), NodeRef::<html::Select>::new());
    use_style(include_str!("select.css"));
    Effect::new(move || {
        let index = chosen.get().try_into().unwrap_or(-1);
        node.get().inspect(|select| select.set_selected_index(index));
    });
    let change = move |_| {
        node.get_untracked().inspect(|select| chosen.set(select.selected_index() as usize));
    };
    let control = view! {
        <select class="ui-input" id=field.id.clone() aria-describedby=field.note_id() node_ref=node on:change=change>
            {labels.into_iter().map(|label| view! { <option>{text(label)}</option> }).collect_view()}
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
