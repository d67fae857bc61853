use leptos::{html, prelude::*};

use super::field::Field;
use crate::support::{Bound, text::optional};

/// What an [`Input`] takes. It sets the keyboard on a phone, and what a form accepts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are HTML's input types")]
pub enum InputKind {
    #[default]
    Text,
    Search,
    Email,
    Url,
    Tel,
    Number,
    Date,
    Time,
}

impl InputKind {
    fn as_str(self) -> &'static str {
        ["text", "search", "email", "url", "tel", "number", "date", "time"][self as usize]
    }
}

/// A line of text, with its label.
#[component]
pub fn Input(
    /// Shown above it.
    #[prop(into)]
    label: TextProp,
    /// The text.
    #[prop(into)]
    value: Bound<String>,
    /// What it takes.
    #[prop(optional)]
    kind: InputKind,
    /// Shown under it.
    #[prop(optional, into)]
    hint: TextProp,
    /// Shown while it is empty.
    #[prop(optional, into)]
    placeholder: Option<TextProp>,
    /// The least number, date or time.
    #[prop(optional, into)]
    min: TextProp,
    /// The greatest number, date or time.
    #[prop(optional, into)]
    max: TextProp,
    /// A [`Form`](crate::Form) refuses it empty.
    #[prop(optional)]
    required: bool,
    /// Says what is wrong with a value, if anything. A form refuses it with those words.
    #[prop(optional, into)]
    validate: Option<Callback<String, Option<String>>>,
) -> impl IntoView {
    let (field, node) = (Field::new(), NodeRef::<html::Input>::new());
    let (recheck, limits) = (field.rechecker(), StoredValue::new((min, max)));
    let check = move || {
        let (Some(input), value) = (node.get(), value.get()) else { return };
        // A half-typed number or date reads as empty, and writing that back would wipe it.
        if input.value() != value {
            input.set_value(&value);
        }
        let (min, max) = limits.get_value();
        for (name, limit) in [("min", min.get()), ("max", max.get())] {
            // Setting these again would also wipe it.
            if input.get_attribute(name).unwrap_or_default() != *limit {
                _ = input.set_attribute(name, &limit);
            }
        }
        validate.inspect(|it| input.set_custom_validity(&it.run(value).unwrap_or_default()));
        recheck(&input);
    };
    Effect::new(check);
    let change = move |event| {
        value.set(event_target_value(&event));
        // The effect does not run if the value is refused or stays empty.
        untrack(check);
    };
    let control = view! {
        <input class="ui-input" type=kind.as_str() id=field.id.clone() aria-describedby=field.note_id()
            aria-invalid=field.is_invalid() placeholder=optional(placeholder)
            step=(kind == InputKind::Number).then_some("any") required=required node_ref=node on:input=change />
    };
    field.around(label, hint, control.into_any())
}

/// Several lines of text, with their label.
#[component]
pub fn Textarea(
    /// Shown above it.
    #[prop(into)]
    label: TextProp,
    /// The text.
    #[prop(into)]
    value: Bound<String>,
    /// Shown under it.
    #[prop(optional, into)]
    hint: TextProp,
    /// Its height, in lines.
    #[prop(default = 3)]
    rows: u32,
    /// A [`Form`](crate::Form) refuses it empty.
    #[prop(optional)]
    required: bool,
) -> impl IntoView {
    let (field, node) = (Field::new(), NodeRef::<html::Textarea>::new());
    let recheck = field.rechecker();
    Effect::new(move || {
        let (Some(area), value) = (node.get(), value.get()) else { return };
        if area.value() != value {
            area.set_value(&value);
        }
        recheck(&area);
    });
    let control = view! {
        <textarea class="ui-input" id=field.id.clone() aria-describedby=field.note_id() aria-invalid=field.is_invalid()
            rows=rows required=required node_ref=node on:input=move |event| value.set(event_target_value(&event)) />
    };
    field.around(label, hint, control.into_any())
}
