//! The label above a control, and the hint or error under it.

use leptos::{ev::Event, prelude::*};
use web_sys::HtmlInputElement;

use crate::support::{
    dom,
    style::use_style,
    text::{Shared, aria, text},
};

pub struct Field {
    /// For the control's `id`.
    pub id: String,
    error: RwSignal<String>,
}

impl Field {
    pub fn new() -> Self {
        use_style(include_str!("field.css"));
        Self { id: dom::new_id(), error: RwSignal::default() }
    }

    /// For the control's `aria-describedby`.
    pub fn note_id(&self) -> String {
        format!("{}-note", self.id)
    }

    /// For the control's `aria-invalid`.
    pub fn is_invalid(&self) -> Shared<Option<String>> {
        let error = self.error;
        aria(move || !error.read().is_empty())
    }

    /// An error appears when a form finds it, and goes when the user mends it.
    pub fn around(self, label: TextProp, hint: TextProp, control: AnyView) -> impl IntoView {
        let error = self.error;
        let report = move |event: Event| {
            error.set(
                event_target::<HtmlInputElement>(&event).validation_message().unwrap_or_default(),
            );
        };
        let recheck = move |event: Event| {
            if !error.read_untracked().is_empty() {
                report(event);
            }
        };
        let note = move || if error.read().is_empty() { hint.get() } else { error.get().into() };
        view! {
            <div class="ui-field" on:invalid:capture=report on:input=recheck>
                <label for=self.id.clone()>{text(label)}</label>
                {control}
                <small id=self.note_id()>{text(note.into())}</small>
            </div>
        }
    }
}
