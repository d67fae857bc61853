//! `postMessage` to and from the parent window.

use gloo_events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessageEvent;

use super::{Json, window};

// Some hosts replace `window.parent` and message events with proxies. So the parent is looked up
// at each use, nothing is checked with `instanceof`, and the listener is not `onmessage`.

pub(crate) fn post(message: &Json) {
    if let Ok(Some(parent)) = window().parent() {
        _ = parent.post_message(&message.0, "*");
    }
}

/// Hears the parent window, and no other frame.
pub(crate) fn listen(receive: impl Fn(Json) + 'static) -> EventListener {
    EventListener::new(&window(), "message", move |event| {
        let event: &MessageEvent = event.unchecked_ref();
        if let (Some(source), Ok(Some(parent))) = (event.source(), window().parent())
            && JsValue::from(source) == JsValue::from(parent)
        {
            receive(Json(event.data()));
        }
    })
}
