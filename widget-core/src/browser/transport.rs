//! `postMessage` to and from the parent window.

use wasm_bindgen::JsCast;
use web_sys::Window;

use super::{Json, callback::Listener, global};
use crate::bridge::Payload;

// Some hosts replace `window.parent` and message events with proxies. So the parent is looked up
// at each use, nothing is checked with `instanceof`, and the listener is not `onmessage`.

pub(crate) fn post(message: &Json) {
    if let Some(parent) = parent() {
        _ = parent.0.unchecked_ref::<Window>().post_message(&message.0, "*");
    }
}

/// Hears the parent window, and no other frame.
pub(crate) fn listen(receive: impl Fn(Json) + 'static) -> Listener {
    let hear = move |event: Json| {
        if event.get("source").zip(parent()).is_some_and(|(source, parent)| source.0 == parent.0) {
            receive(event.get("data").unwrap_or(Json::NULL));
        }
    };
    Listener::new(global(), "message", Box::new(hear))
}

fn parent() -> Option<Json> {
    global().get("parent")
}
