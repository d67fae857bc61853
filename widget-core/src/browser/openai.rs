//! `window.openai`, looked up at each use, since hosts may add it or its members late.

use std::rc::Rc;

use js_sys::{Function, Promise};
use wasm_bindgen::JsCast;

use super::{
    Json,
    callback::{Callback, Listener},
    global,
};
use crate::{HostError, Result, bridge::Payload};

pub(crate) fn object() -> Option<Json> {
    global().get("openai")
}

pub(crate) fn has(method: &str) -> bool {
    function(method).is_some()
}

fn function(method: &str) -> Option<(Json, Function)> {
    let openai = object()?;
    let function = openai.get(method)?.0.dyn_into().ok()?;
    Some((openai, function))
}

/// Calls a method, and gives `settle` its value, whether or not that was a promise.
pub(crate) fn call(method: &str, arguments: &[Json], settle: Rc<dyn Fn(Result<Json>)>) {
    let Some((openai, function)) = function(method) else {
        return settle(Err(HostError::Unsupported(method.into())));
    };
    let rejected = settle.clone();
    let refuse = move |thrown: Json| {
        rejected(Err(HostError::Refused { code: None, message: thrown.thrown_message() }));
    };
    match function.apply(&openai.0, Json::array(arguments).0.unchecked_ref()) {
        Ok(value) => {
            let kept = Callback::new(Box::new(move |value| settle(Ok(value)))).into_function();
            let broken = Callback::new(Box::new(refuse)).into_function();
            Json(Promise::resolve(&value).into()).invoke("then", &[kept, broken]);
        }
        Err(thrown) => refuse(Json(thrown)),
    }
}

/// Calls a method whose outcome does not matter.
pub(crate) fn tell(method: &str, arguments: &[Json]) {
    call(method, arguments, Rc::new(drop));
}

/// Hears which globals changed.
pub(crate) fn listen(changed: impl Fn(Json) + 'static) -> Listener {
    let hear = move |event: Json| _ = event.at("detail.globals").map(&changed);
    Listener::new(global(), "openai:set_globals", Box::new(hear))
}
