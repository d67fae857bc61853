//! Makes `on:submit` work in a frame that may not submit forms, where the event never fires.

use gloo_events::{EventListener, EventListenerOptions};

use super::{Json, construct, window};
use crate::bridge::Payload;

/// Turns a click on a submit button, which is also what Enter causes, into a `submit` event.
/// No form is ever really submitted: that would navigate the view away.
pub(crate) fn submit_without_navigating() -> [EventListener; 2] {
    let listen = |name, handle: fn(&web_sys::Event)| {
        EventListener::new_with_options(
            &window(),
            name,
            EventListenerOptions::enable_prevent_default(),
            handle,
        )
    };
    [
        listen("click", |event| _ = take_click(event)),
        listen("submit", web_sys::Event::prevent_default),
    ]
}

fn take_click(click: &web_sys::Event) -> Option<()> {
    let button =
        Json(click.into()).get("target")?.invoke("closest", &[Json::string("button,input")])?;
    let form = button.get("form").filter(|_| !click.default_prevented())?;
    button.get_string("type").filter(|kind| kind == "submit")?;
    click.prevent_default();
    // After this listener has returned, since the form's handler may click something in turn.
    wasm_bindgen_futures::spawn_local(async move { _ = submit(&form, &button) });
    Some(())
}

fn submit(form: &Json, button: &Json) -> Option<Json> {
    if !form.is_true("noValidate") && !button.is_true("formNoValidate") {
        form.invoke("reportValidity", &[]).filter(|is_valid| is_valid.0.is_truthy())?;
    }
    let yes = Json::from(true);
    let init = Json::object(&[("bubbles", &yes), ("cancelable", &yes), ("submitter", button)]);
    form.invoke("dispatchEvent", &[construct("SubmitEvent", &[Json::string("submit"), init])?])
}
