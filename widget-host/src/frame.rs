//! Hosting a built page in a sandboxed frame.

use std::rc::Rc;

use gloo_events::EventListener;
use serde_json::Value;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlIFrameElement, MessageEvent};

use crate::{TestHost, js};

/// A page in a frame. Dropping it stops the host from listening.
#[must_use]
pub struct Framed(#[expect(dead_code, reason = "held to be dropped")] EventListener);

impl TestHost {
    /// Loads a resource, as `resources/read` gave it, into `frame`, and opens it with a tool call's
    /// `input` and `result`. The frame gets scripts only, under the standard's policy with the
    /// domains that the resource declares. That policy forbids WebAssembly, unless `allow_wasm`.
    pub fn open_in_frame(
        &self,
        frame: &HtmlIFrameElement,
        resource: &Value,
        (input, result): (Value, Value),
        allow_wasm: bool,
    ) -> Framed {
        let target = frame.clone();
        self.state().post = Some(Rc::new(move |message| {
            if let Some(view) = target.content_window() {
                _ = view.post_message(&js::from_json(message), "*");
            }
        }));
        self.state().input = Some(input);
        self.state().result = Some(result);

        let (host, source) = (self.clone(), frame.clone());
        let listener = EventListener::new(&js::window(), "message", move |event| {
            let event: &MessageEvent = event.unchecked_ref();
            if event.source().map(JsValue::from) == source.content_window().map(JsValue::from) {
                host.receive(js::to_json(&event.data()));
                if let Some(height) = host.height() {
                    source.set_height(&height.to_string());
                }
            }
        });

        // The parser moves this into <head>, ahead of all that the page has.
        let policy = policy(&resource["_meta"]["ui"]["csp"], allow_wasm);
        let meta = format!(
            r#"<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="{policy}">"#
        );
        _ = frame.set_attribute("sandbox", "allow-scripts");
        frame.set_srcdoc(&(meta + resource["text"].as_str().unwrap_or_default()));
        Framed(listener)
    }
}

fn policy(declared: &Value, allow_wasm: bool) -> String {
    let domains = |key: &str| {
        let is_origin =
            |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-*".contains(c));
        let origins = declared[key].as_array().into_iter().flatten().filter_map(Value::as_str);
        origins.filter(is_origin).collect::<Vec<_>>().join(" ")
    };
    let (assets, connect, frames) =
        (domains("resourceDomains"), domains("connectDomains"), domains("frameDomains"));
    let wasm = if allow_wasm { "'wasm-unsafe-eval'" } else { "" };
    format!(
        "default-src 'none'; script-src 'unsafe-inline' {wasm} {assets}; \
         style-src 'unsafe-inline' {assets}; img-src data: {assets}; media-src data: {assets}; \
         font-src {assets}; connect-src {connect}; frame-src {frames}"
    )
}
