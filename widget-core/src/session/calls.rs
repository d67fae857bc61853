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
    HostError, Result,
    bridge::{CallId, Millis, Payload},
    browser::{Json, now, openai, timer_delay},
};

/// The official SDK's.
pub(crate) const DEFAULT_TIMEOUT: Millis = 60_000.0;

type OnProgress = Rc<dyn Fn(Json)>;

/// A `window.openai` method and its arguments.
pub(crate) struct Alias(&'static str, Vec<Json>);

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
    /// Waits for the handshake's outcome. A silent host gets only a moment if `window.openai` has
    /// `alias` to turn to.
    pub async fn linked(&self, alias: Option<&str>) -> Link {
        let has_alias = || self.link.get() == Link::NoBridge && alias.is_some_and(openai::has);
        while self.bridge.borrow().is_connecting() && !has_alias() {
            self.next(Topic::Link).await;
        }
        self.link.get()
    }

    /// Waits for the next change of `topic`.
    async fn next(&self, topic: Topic<'static>) {
        let (wake, woken) = oneshot::channel();
        let wake = std::cell::Cell::new(Some(wake));
        let _subscription = self.subscribe(topic, Rc::new(move |_| drop(wake.take())));
        let _: Result<Result<Json>, _> = woken.await;
    }

    /// Sends a request once. The alias stands in only where the host has surely not acted: it has
    /// no bridge, or does not know the method. Dropping the future cancels the request.
    pub async fn request(self: &Rc<Self>, request: Request<'_>) -> Result<Json> {
        let alias = request.alias.as_ref();
        let link = self.linked(alias.map(|it| it.0)).await;
        let result = match link == Link::NoBridge && openai::object().is_some() {
            true => Err(HostError::Unsupported(request.method.into())),
            false => self.over_bridge(&request).await,
        };
        match (result, alias) {
            (Err(HostError::Unsupported(_)), Some(Alias(name, arguments))) if openai::has(name) => {
                self.call_member(name, arguments, request.timeout).await
            }
            (result, _) => result,
        }
    }

    /// Calls a method of `window.openai`, and holds its value to the bridge's limits.
    pub async fn call_member(
        &self,
        name: &str,
        arguments: &[Json],
        timeout: Millis,
    ) -> Result<Json> {
        if self.link.get() == Link::Closed {
            return Err(HostError::Closed);
        }
        let timeout = TimeoutFuture::new(timer_delay(timeout));
        let Either::Left((value, _)) = select(pin!(openai::call(name, arguments)), timeout).await
        else {
            return Err(HostError::TimedOut);
        };
        let value = Some(value?)
            .filter(|value| !value.0.is_null_or_undefined())
            .unwrap_or_else(Json::empty);
        value.check_limits().map(|()| value)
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
        self.own_call_started(&arguments);
        let _ended = Finally(|| self.own_call_ended(reply.take()));
        let result = self.request(request.alias(member::CALL_TOOL, vec![name, arguments])).await;
        let result =
            result.map(|result| match (result.get("content"), result.get_string("result")) {
                // Early versions of `callTool` gave only the text.
                (None, Some(text)) => result.with("content", &Json::text_content(&text)),
                _ => result,
            });
        reply.replace(Some(result.clone()));
        result
    }

    async fn over_bridge(self: &Rc<Self>, request: &Request<'_>) -> Result<Json> {
        let Request { method, params, timeout, on_progress, .. } = request;
        // Progress keeps a long call from timing out, so every tool call asks for it.
        let with_token = |token: Json| match *method {
            method::CALL_TOOL => {
                let meta = params.get("_meta").unwrap_or_else(Json::empty);
                params.with("_meta", &meta.with("progressToken", &token))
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
        let result = settled.await.unwrap_or(Err(HostError::Closed));
        // Some servers give this error for an unknown tool, which says nothing of the host.
        if matches!(result, Err(HostError::Unsupported(_))) && *method != method::CALL_TOOL {
            self.unsupported.set(method, &true.into());
            self.changed(Topic::Link);
        }
        result
    }
}
