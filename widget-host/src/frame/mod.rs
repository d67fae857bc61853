//! Hosting a built page, in any language, in the standard's two-frame sandbox.

mod policy;
mod proxy;

use std::{cell::RefCell, rc::Rc};

use futures::channel::oneshot;
use gloo_events::EventListener;
pub use policy::{is_origin, may_be_probe};
pub use proxy::run_sandbox_proxy;
use serde_json::{Value, json};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlIFrameElement, MessageEvent};

use crate::{Event, TestHost, js};

const GUEST: &str = include_str!("guest.js");

/// What a frame may do, beyond running scripts under the standard's policy and its declared domains.
#[derive(Clone, Debug, PartialEq)]
pub struct Sandbox {
    /// A page on another origin that calls [`run_sandbox_proxy`].
    pub proxy_url: String,
    /// Adds `'wasm-unsafe-eval'` to the policy.
    pub allow_wasm: bool,
    /// Withholds `allow-same-origin` and `allow-forms`, so that storage throws.
    pub scripts_only: bool,
}

/// What a person would see in a frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// The text that is on show.
    pub text: String,
    /// Whether there is a picture, a canvas or a field.
    pub has_graphics: bool,
}

/// A page in a frame. Dropping it stops the host from listening.
#[must_use]
pub struct Framed {
    frame: HtmlIFrameElement,
    lookers: Rc<RefCell<Vec<oneshot::Sender<Look>>>>,
    _listener: EventListener,
}

impl Framed {
    /// Replaces the stylesheet of a page that `cargo widget` built.
    pub fn restyle(&self, css: &str) {
        post(&self.frame, &json!({ "simulator": "style", "css": css }));
    }

    /// It never ends for a page that has not loaded, or that hangs.
    pub async fn look(&self) -> Look {
        let (looker, look) = oneshot::channel();
        self.lookers.borrow_mut().push(looker);
        post(&self.frame, &json!({ "simulator": "look" }));
        look.await.unwrap_or_default()
    }
}

fn post(frame: &HtmlIFrameElement, message: &Value) {
    _ = frame.content_window().map(|proxy| proxy.post_message(&js::from_json(message), "*"));
}

impl TestHost {
    /// Loads a resource, as `resources/read` gave it, into `frame`. Doing so again is a remount. The
    /// caller sizes the frame, from [`TestHost::height`].
    pub fn open_in_frame(
        &self,
        frame: &HtmlIFrameElement,
        resource: &Value,
        sandbox: &Sandbox,
    ) -> Framed {
        self.state().post = None;
        self.state().height = None;
        self.state().awaits_handshake = true;
        self.state().framed_globals = Some(self.first_globals());
        // With no view to post to, this only fills in the globals.
        self.replay_tool_call();
        let target = frame.clone();
        self.state().post = Some(Rc::new(move |message| post(&target, message)));

        let (html, ui) = (
            resource["text"].as_str().unwrap_or_default().to_owned(),
            resource["_meta"]["ui"].clone(),
        );
        _ = frame.set_attribute("allow", &policy::permissions(&ui["permissions"]));
        let flags = if sandbox.scripts_only {
            "allow-scripts"
        } else {
            "allow-scripts allow-same-origin allow-forms"
        };
        let (host, source, allow_wasm) = (self.clone(), frame.clone(), sandbox.allow_wasm);
        let lookers: Rc<RefCell<Vec<oneshot::Sender<Look>>>> = Rc::default();
        let waiting = lookers.clone();
        let listener = EventListener::new(&js::window(), "message", move |event| {
            let event: &MessageEvent = event.unchecked_ref();
            if event.source().is_none_or(|it| {
                Some(JsValue::from(it)) != source.content_window().map(JsValue::from)
            }) {
                return;
            }
            let message = js::to_json(&event.data());
            let text = |key: &str| message[key].as_str().unwrap_or_default().to_owned();
            match message["simulator"].as_str() {
                None if message["method"] == proxy::READY => {
                    let params = json!({ "html": host.guest() + html.trim_start_matches('\u{feff}'), "csp": ui["csp"], "permissions": ui["permissions"], "sandbox": flags, "allowWasm": allow_wasm });
                    post(
                        &source,
                        &json!({ "jsonrpc": "2.0", "method": proxy::RESOURCE_READY, "params": params }),
                    );
                }
                None => host.receive(message),
                Some("call") => host.answer_guest(message),
                Some("loaded") => host.greet_guest(),
                Some("violation") => host.report(Event::Violation {
                    directive: text("directive"),
                    blocked: text("blocked"),
                }),
                Some("unloaded") => host.report(Event::Unloaded(text("url"))),
                Some("error") => host.report(Event::Error(text("message"))),
                Some(_) => {
                    let look =
                        Look { text: text("text"), has_graphics: message["graphics"] == true };
                    waiting.take().into_iter().for_each(|looker| _ = looker.send(look.clone()));
                }
            }
        });
        _ = frame.set_attribute("sandbox", "allow-scripts allow-same-origin allow-forms");
        frame.set_src(&sandbox.proxy_url);
        Framed { frame: frame.clone(), lookers, _listener: listener }
    }

    /// Whether a host would still keep the frame hidden: the view has no way to its result but a
    /// handshake, and has not finished one.
    pub fn hides_frame(&self) -> bool {
        self.state().awaits_handshake && !self.profile.has_openai()
    }

    /// The start of the page. The parser moves the script into `<head>`, ahead of all that the page has.
    fn guest(&self) -> String {
        let globals = self.state().framed_globals.clone().filter(|_| self.profile.has_openai());
        let arguments = json!([globals, self.members()]).to_string().replace('<', "\\u003c");
        format!("<!DOCTYPE html><script>(() => {{{GUEST}\nguest(...{arguments});}})()</script>")
    }

    /// The globals may have changed while the page was loading.
    fn greet_guest(&self) {
        let globals = self.state().framed_globals.clone();
        self.set_globals(globals.unwrap_or_default());
        self.report(Event::Loaded);
    }

    fn answer_guest(&self, call: Value) {
        let post = self.state().post.clone();
        let answer = self.call_member(
            call["name"].as_str().unwrap_or_default(),
            call["args"][0].clone(),
            call["args"][1].clone(),
        );
        spawn_local(async move {
            let reply = match answer.await {
                Ok(result) => json!({ "simulator": "reply", "id": call["id"], "result": result }),
                Err((_, error)) => {
                    json!({ "simulator": "reply", "id": call["id"], "error": error })
                }
            };
            post.inspect(|post| post(&reply));
        });
    }
}
