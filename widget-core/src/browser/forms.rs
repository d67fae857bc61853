//! Makes `on:submit` work in a frame that may not submit forms, where the event never fires.

use super::{Json, callback::Listener, construct, global};
use crate::bridge::Payload;

/// Turns a click on a submit button, which is also what Enter causes, into a `submit` event.
/// No form is ever really submitted: that would navigate the view away.
pub(crate) fn submit_without_navigating() -> [Listener; 2] {
    [
        Listener::new(global(), "click", Box::new(|click| _ = take_click(&click))),
        Listener::new(global(), "submit", Box::new(|submit| _ = prevent_default(&submit))),
    ]
}

fn prevent_default(event: &Json) -> Option<Json> {
    event.invoke("preventDefault", &[])
}

fn take_click(click: &Json) -> Option<()> {
    let button = click.get("target")?.invoke("closest", &[Json::string("button,input")])?;
    let form = button.get("form").filter(|_| !click.is_true("defaultPrevented"))?;
    button.get_string("type").filter(|kind| kind == "submit")?;
    prevent_default(click);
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
