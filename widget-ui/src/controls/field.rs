//! The label above a control, and the hint or error under it.

use leptos::{ev::Event, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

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

    /// For a control to call when its value or limits have changed.
    pub fn rechecker(&self) -> impl Fn(&HtmlElement) + Copy + use<> {
        let error = self.error;
        move |control| {
            if !error.read_untracked().is_empty() {
                error.set(complaint(control));
            }
        }
    }

    /// An error appears when a form finds it, and goes when it is mended.
    pub fn around(self, label: TextProp, hint: TextProp, control: AnyView) -> impl IntoView {
        let error = self.error;
        let report = move |event: Event| error.set(complaint(&event_target(&event)));
        let note = move || if error.read().is_empty() { hint.get() } else { error.get().into() };
        view! {
            <div class="ui-field" on:invalid:capture=report>
                <label for=self.id.clone()>{text(label)}</label>
                {control}
                <small id=self.note_id()>{text(note.into())}</small>
            </div>
        }
    }
}

/// Every kind of control has this property.
fn complaint(control: &HtmlElement) -> String {
    control.unchecked_ref::<HtmlInputElement>().validation_message().unwrap_or_default()
}
