//! `window.openai`, looked up at each use, since hosts may add it or its members late.

use gloo_events::EventListener;
use js_sys::{Function, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::{Json, window};
use crate::{HostError, Result, bridge::Payload};

pub(crate) fn object() -> Option<Json> {
    Json(window().into()).get("openai")
}

pub(crate) fn has(method: &str) -> bool {
    function(method).is_some()
}

fn function(method: &str) -> Option<(Json, Function)> {
    let openai = object()?;
    let function = openai.get(method)?.0.dyn_into().ok()?;
    Some((openai, function))
}

/// Calls a method now. The future gives its value, whether or not that was a promise.
pub(crate) fn call(method: &str, arguments: &[Json]) -> impl Future<Output = Result<Json>> + use<> {
    let refused =
        |thrown| HostError::Refused { code: None, message: Json(thrown).thrown_message() };
    let returned = function(method)
        .ok_or_else(|| HostError::Unsupported(method.into()))
        .and_then(|(openai, function)| {
            function.apply(&openai.0, Json::array(arguments).0.unchecked_ref()).map_err(refused)
        })
        .map(|value| JsFuture::from(Promise::resolve(&value)));
    async move { returned?.await.map(Json).map_err(refused) }
}

/// Hears which globals changed.
pub(crate) fn listen(changed: impl Fn(Json) + 'static) -> EventListener {
    EventListener::new(&window(), "openai:set_globals", move |event| {
        if let Some(globals) = Json(event.into()).at("detail.globals") {
            changed(globals);
        }
    })
}
