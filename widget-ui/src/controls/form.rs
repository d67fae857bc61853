use leptos::{ev::SubmitEvent, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlFormElement;

use crate::support::{dom, style::use_style};

/// Controls that are checked and then submitted, by Enter or by a [`Button`](crate::Button) with `submit`.
///
/// It works in a frame that may not submit forms. Each mistake is shown under its control, in the
/// browser's language, and the first gets the focus.
#[component]
pub fn Form(
    /// Runs when every control is valid.
    #[prop(into)]
    on_submit: Callback<()>,
    children: Children,
) -> impl IntoView {
    use_style(".ui-form{display:flex;flex-direction:column;gap:12px}");
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let form: HtmlFormElement = dom::listener(&event).unchecked_into();
        if form.check_validity() {
            on_submit.run(());
        } else if let Some(first) = dom::find(&form, ":invalid:not(fieldset)") {
            _ = first.focus();
        }
    };
    view! {
        <form class="ui-form" novalidate on:submit=submit>
            {children()}
            // Where forms may not submit, Enter works only by pressing a button.
            <button class="ui-unseen" tabindex="-1" aria-hidden="true"></button>
        </form>
    }
}
