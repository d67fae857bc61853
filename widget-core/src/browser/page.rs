//! What the bundled page's loader offers. In tests there is no loader, and no [`Page`].

use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::{Json, document, window};
use crate::bridge::Payload;

#[wasm_bindgen]
extern "C" {
    /// `window.__widget`.
    pub(crate) type Page;

    /// The parent's messages so far. From here on, the view answers for the handshake.
    #[wasm_bindgen(method, js_name = handOver)]
    fn hand_over(this: &Page) -> JsValue;

    /// Replaces the view with the result's text and this reason, and throws.
    #[wasm_bindgen(method)]
    pub(crate) fn fail(this: &Page, reason: &str);
}

impl Page {
    pub(crate) fn get() -> Option<Self> {
        Some(Json(window().into()).get("__widget")?.0.unchecked_into())
    }

    /// A part of what the widget declared: `initialize` or `viewTools`.
    pub(crate) fn config(&self, key: &str) -> Option<Json> {
        Json(self.into()).get("config")?.get(key)
    }

    pub(crate) fn take_backlog(&self) -> Vec<Json> {
        Json(self.hand_over()).items()
    }
}

/// The element that holds the view.
pub(crate) fn container() -> HtmlElement {
    let widget = document().get_element_by_id("widget").map(JsCast::unchecked_into);
    widget.or_else(|| document().body()).unwrap_throw()
}
