//! The browser's side of things. Nothing here knows Leptos or the state of the session.

pub(crate) mod autosize;
mod json;
pub(crate) mod notice;
pub(crate) mod openai;
pub(crate) mod page;
pub(crate) mod theme;
pub(crate) mod transport;

pub use json::Json;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{Document, HtmlElement, Window};

use crate::bridge::Millis;

pub(crate) fn window() -> Window {
    web_sys::window().unwrap_throw()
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
