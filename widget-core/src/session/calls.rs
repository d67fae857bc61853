//! Requests as futures, and the choice between the bridge and a `window.openai` alias.

use std::{cell::RefCell, pin::pin, rc::Rc};

use futures::{
    channel::oneshot,
    future::{Either, select},
};
use gloo_timers::future::TimeoutFuture;
use widget_protocol::wire::{member, method};

use super::{Link, Session, Topic};
use crate::{
    Error, Result,
    bridge::{CallId, Millis, Payload},
    browser::{Json, now, openai},
};

/// The official SDK's.
pub(crate) const DEFAULT_TIMEOUT: Millis = 60_000.0;

type OnProgress = Rc<dyn Fn(Json)>;

/// A `window.openai` method and its arguments.
pub(crate) struct Alias(pub &'static str, pub Vec<Json>);

pub(crate) struct Request<'a> {
    pub method: &'a str,
    pub params: Json,
    pub alias: Option<Alias>,
    pub timeout: Millis,
    pub on_progress: Option<OnProgress>,
}

impl<'a> Request<'a> {
    pub fn new(method: &'a str, params: Json) -> Self {
        Self { method, params, alias: None, timeout: DEFAULT_TIMEOUT, on_progress: None }
    }

    pub fn alias(self, method: &'static str, arguments: Vec<Json>) -> Self {
        Self { alias: Some(Alias(method, arguments)), ..self }
    }
}

struct Waiter {
    id: CallId,
    settle: oneshot::Sender<Result<Json>>,
    on_progress: Option<OnProgress>,
}

#[derive(Default)]
pub(super) struct Calls(RefCell<Vec<Waiter>>);

impl Calls {
    fn take(&self, id: CallId) -> Option<Waiter> {
        let mut waiters = self.0.borrow_mut();
        let index = waiters.iter().position(|waiter| waiter.id == id)?;
        Some(waiters.swap_remove(index))
    }

    pub fn settle(&self, id: CallId, result: Result<Json>) {
        if let Some(waiter) = self.take(id) {
            _ = waiter.settle.send(result);
        }
    }

    pub fn progress(&self, id: CallId, params: Json) {
        let listener =
            self.0.borrow().iter().find(|it| it.id == id).map(|it| it.on_progress.clone());
        if let Some(Some(listener)) = listener {
            listener(params);
        }
    }
}

/// Runs when its future ends or is dropped.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

impl Session {
    /// Waits until the handshake has an outcome, or the host has been silent for a while.
    pub async fn linked(&self) -> Link {
        while self.link.get() == Link::Connecting {
            self.next(Topic::Link).await;
        }
        self.link.get()
    }

    /// Waits for the next change of `topic`.
    pub async fn next(&self, topic: Topic<'static>) {
        let (wake, woken) = oneshot::channel();
        let wake = std::cell::Cell::new(Some(wake));
        let _subscription = self.subscribe(topic, Rc::new(move |_| drop(wake.take())));
        let _: std::result::Result<Result<Json>, _> = woken.await;
    }

    /// Sends a request once. The alias stands in only where the host has surely not acted: it has
    /// no bridge, or does not know the method. Dropping the future cancels the request.
    pub async fn request(self: &Rc<Self>, mut request: Request<'_>) -> Result<Json> {
        let Some(Alias(alias, arguments)) = request.alias.take() else {
            return self.over_bridge(&request).await;
        };
        if self.linked().await != Link::NoBridge || !openai::has(alias) {
            match self.over_bridge(&request).await {
                Err(Error::Unsupported(_)) if openai::has(alias) => {}
                settled => return settled,
            }
        }
        let timeout = TimeoutFuture::new(request.timeout.min(i32::MAX.into()) as u32);
        match select(pin!(openai::call(alias, &arguments)), timeout).await {
            Either::Left((result, _)) => result.and_then(|it| it.check_reply()),
            Either::Right(_) => Err(Error::TimedOut),
        }
    }

    /// Calls a server tool, and gives its whole result.
    pub async fn call_tool(
        self: &Rc<Self>,
        name: &str,
        arguments: Json,
        timeout: Millis,
        on_progress: Option<OnProgress>,
    ) -> Result<Json> {
        let name = Json::string(name);
        let params = Json::object(&[("name", &name), ("arguments", &arguments)]);
        let request = Request { timeout, on_progress, ..Request::new(method::CALL_TOOL, params) };

        let reply = RefCell::new(None);
        self.tool.borrow_mut().own_call_started();
        let _ended = Finally(|| self.tool.borrow_mut().own_call_ended(reply.borrow().as_ref()));
        let mut result =
            self.request(request.alias(member::CALL_TOOL, vec![name, arguments])).await?;
        // Early versions of `callTool` gave only the text.
        if let (None, Some(text)) = (result.get("content"), result.get("result")) {
            let content = Json::array(&[Json::object(&[("text", &text)])]);
            result = result.merged(&Json::object(&[("content", &content)]));
        }
        reply.replace(Some(result.clone()));
        Ok(result)
    }

    async fn over_bridge(self: &Rc<Self>, request: &Request<'_>) -> Result<Json> {
        let Request { method, params, timeout, on_progress, .. } = request;
        // Progress keeps a long call from timing out, so every tool call asks for it.
        let with_token = |token: Json| match *method {
            method::CALL_TOOL => {
                let meta = params.get("_meta").unwrap_or_else(Json::empty);
                let meta = meta.merged(&Json::object(&[("progressToken", &token)]));
                params.merged(&Json::object(&[("_meta", &meta)]))
            }
            _ => params.clone(),
        };
        let id = self.bridge.borrow_mut().request(method, &with_token, *timeout, now());
        let (settle, settled) = oneshot::channel();
        self.calls.0.borrow_mut().push(Waiter { id, settle, on_progress: on_progress.clone() });
        let _cancel = Finally(|| {
            if self.calls.take(id).is_some() {
                self.bridge.borrow_mut().cancel(id);
                self.transmit();
            }
        });
        self.pump();
        settled.await.unwrap_or(Err(Error::Closed))
    }
}

impl Json {
    /// Holds an alias's return value, which may be `undefined`, to the bridge's limits.
    fn check_reply(self) -> Result<Self> {
        if self.0.is_object() { self.check_limits().map(|()| self) } else { Ok(Json::empty()) }
    }
}
