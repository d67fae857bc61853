//! What the bundled page's loader offers. In tests there is no loader, and no [`Page`].

use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;
use widget_protocol::wire::message::ToolDefinition;

use super::{Json, document, global};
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
        Some(global().get("__widget")?.0.unchecked_into())
    }

    /// A part of what the widget declared: `initialize` or `viewTools`.
    pub(crate) fn config(&self, key: &str) -> Option<Json> {
        Json(self.into()).get("config")?.get(key)
    }

    /// What came up to the handshake's reply and, if the loader has confirmed that, what came since.
    pub(crate) fn take_backlog(&self) -> (Json, Option<Json>) {
        let parts = Json(self.hand_over());
        (parts.get("0").unwrap_or(Json::NULL), parts.get("1"))
    }
}

/// The element that holds the view.
pub(crate) fn container() -> HtmlElement {
    let widget = document().get_element_by_id("widget").map(JsCast::unchecked_into);
    widget.or_else(|| document().body()).unwrap_throw()
}

/// A view tool's entry for `tools/list`. Schemas are made natively, so they come from the page.
pub(crate) fn tool_definition(name: &str, description: &str) -> crate::Result<Json> {
    let Some(page) = Page::get() else {
        return Ok(ToolDefinition::new(name, description, &Json::field("type", "object")).0);
    };
    let declared = page.config("viewTools").unwrap_or(Json::NULL).items();
    let definition = declared
        .into_iter()
        .find(|it| ToolDefinition(it.clone()).name().is_some_and(|it| it == name));
    definition.ok_or_else(|| {
        crate::HostError::Unencodable(format!(
            "declare `{name}` with `Widget::view_tool`, for its schema"
        ))
    })
}
