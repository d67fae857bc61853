//! The browser's side of things. Nothing here knows Leptos or the state of the session.

pub(crate) mod autosize;
pub(crate) mod callback;
mod decode;
pub(crate) mod forms;
mod json;
pub(crate) mod locale;
pub(crate) mod notice;
pub(crate) mod openai;
pub(crate) mod page;
pub(crate) mod theme;
pub(crate) mod timer;
pub(crate) mod transport;
pub(crate) mod vault;
pub(crate) mod watch;

pub use json::Json;
pub(crate) use json::JsonCell;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{Document, HtmlElement, Window};

use crate::bridge::{Millis, Payload};

pub(crate) fn window() -> Window {
    web_sys::window().unwrap_throw()
}

/// The window, for members that are looked up by name.
pub(crate) fn global() -> Json {
    Json(window().into())
}

pub(crate) fn document() -> Document {
    window().document().unwrap_throw()
}

/// `<html>`.
pub(crate) fn root() -> HtmlElement {
    document().document_element().unwrap_throw().unchecked_into()
}

pub(crate) fn element(tag: &str) -> HtmlElement {
    document().create_element(tag).unwrap_throw().unchecked_into()
}

pub(crate) fn now() -> Millis {
    window().performance().unwrap_throw().now()
}

/// `new Path.To.Class(...arguments)`. It gives nothing if there is no such class, or if that throws.
pub(crate) fn construct(class: &str, arguments: &[Json]) -> Option<Json> {
    let class: js_sys::Function = global().at(class)?.0.unchecked_into();
    js_sys::Reflect::construct(&class, Json::array(arguments).0.unchecked_ref()).ok().map(Json)
}
