//! Between `serde_json` and the browser. Going through text proves that a value is plain JSON.

use js_sys::{JSON, Reflect};
use serde_json::Value;
use wasm_bindgen::{JsValue, UnwrapThrowExt};

pub fn from_json(value: &Value) -> JsValue {
    JSON::parse(&value.to_string()).unwrap_throw()
}

pub fn to_json(value: &JsValue) -> Value {
    let text = JSON::stringify(value).ok().and_then(|text| text.as_string());
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

pub fn set(object: &JsValue, key: &str, value: &JsValue) {
    Reflect::set(object, &key.into(), value).unwrap_throw();
}

pub fn window() -> web_sys::Window {
    web_sys::window().unwrap_throw()
}

/// Lets all that is already under way run its course.
pub async fn tick() {
    for _ in 0..2 {
        gloo_timers::future::TimeoutFuture::new(0).await;
    }
}
