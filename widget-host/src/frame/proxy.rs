//! The outer frame of the standard's sandbox, which is on another origin than the host's page.

use gloo_events::EventListener;
use js_sys::Reflect;
use serde_json::json;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{HtmlIFrameElement, MessageEvent};

use super::policy::{permissions, policy};
use crate::js;

pub const READY: &str = "ui/notifications/sandbox-proxy-ready";
pub const RESOURCE_READY: &str = "ui/notifications/sandbox-resource-ready";

/// Makes this page a sandbox proxy: it takes one resource from its parent, runs it in an inner frame,
/// and passes messages between the two. Keep the listener for as long as the page lives.
pub fn run_sandbox_proxy() -> EventListener {
    let (window, document) = (js::window(), js::window().document().unwrap_throw());
    let host = window.parent().ok().flatten().unwrap_throw();
    let inner: HtmlIFrameElement =
        document.create_element("iframe").unwrap_throw().unchecked_into();
    _ = host.post_message(
        &js::from_json(&json!({ "jsonrpc": "2.0", "method": READY, "params": {} })),
        "*",
    );

    EventListener::new(&window, "message", move |event| {
        let event: &MessageEvent = event.unchecked_ref();
        let (source, data) = (event.source().map(JsValue::from), event.data());
        let field = |of: &JsValue, key: &str| Reflect::get(of, &key.into()).unwrap_or_default();
        match (inner.content_window(), source == Some(host.clone().into())) {
            (Some(view), true) => _ = view.post_message(&data, "*"),
            (Some(view), false)
                if source == Some(view.clone().into()) && field(&data, "method") != READY =>
            {
                _ = host.post_message(&data, "*")
            }
            (None, true) if field(&data, "method") == RESOURCE_READY => {
                // The inner frame inherits this page's policy, and so cannot escape it through its parent.
                let params = field(&data, "params");
                let meta = document.create_element("meta").unwrap_throw();
                _ = meta.set_attribute("http-equiv", "Content-Security-Policy");
                _ = meta.set_attribute(
                    "content",
                    &policy(
                        &js::to_json(&field(&params, "csp")),
                        field(&params, "allowWasm").is_truthy(),
                    ),
                );
                _ = document
                    .query_selector("head")
                    .ok()
                    .flatten()
                    .unwrap_throw()
                    .append_child(&meta);

                _ = inner.set_attribute(
                    "style",
                    "position:fixed;inset:0;width:100%;height:100%;border:0",
                );
                _ = inner.set_attribute("title", "Widget");
                _ = inner.set_attribute(
                    "sandbox",
                    &field(&params, "sandbox").as_string().unwrap_or_default(),
                );
                _ = inner.set_attribute(
                    "allow",
                    &permissions(&js::to_json(&field(&params, "permissions"))),
                );
                js::set(&inner, "srcdoc", &field(&params, "html"));
                _ = document.body().unwrap_throw().append_child(&inner);
            }
            _ => {}
        }
    })
}
