//! Requests as futures, and the choice between the bridge and a `window.openai` alias.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use futures::{TryFutureExt, channel::oneshot};
use widget_protocol::wire::{
    Message, Object, Request,
    message::{CallTool, RequestMeta},
};

use super::{Link, Session, Topic};
use crate::{
    HostError, Result,
    bridge::{CallId, Millis, Payload, check_limits},
    browser::{Json, now, openai, timer},
};

/// The official SDK's.
pub(crate) const DEFAULT_TIMEOUT: Millis = 60_000.0;

pub(super) type OnProgress = Rc<dyn Fn(Json)>;

/// How to send a request.
pub(crate) struct Delivery {
    /// The `window.openai` method that stands in for it, and its arguments.
    pub alias: Option<(&'static str, Vec<Json>)>,
    pub timeout: Millis,
    pub on_progress: Option<OnProgress>,
}

impl Delivery {
    pub const PLAIN: Self = Self { alias: None, timeout: DEFAULT_TIMEOUT, on_progress: None };

    pub fn or_alias(member: &'static str, arguments: Vec<Json>) -> Self {
        Self { alias: Some((member, arguments)), ..Self::PLAIN }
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
pub(super) struct Finally<F: FnMut()>(pub F);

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
        while self.bridge().is_connecting() && !has_alias() {
            self.next(Topic::Link).await;
        }
        self.link.get()
    }

    /// Waits for the next change of `topic`.
    pub(super) async fn next(&self, topic: Topic<'static>) {
        let (wake, woken) = oneshot::channel();
        let wake = Cell::new(Some(wake));
        let _subscription = self.subscribe(topic, Rc::new(move |_| drop(wake.take())));
        let _: Result<Result<Json>, _> = woken.await;
    }

    /// Sends a request once. The alias stands in only where the host has surely not acted: it has
    /// no bridge, or does not know the method. Dropping the future cancels the request.
    pub fn request<R: Request<Json>>(
        self: &Rc<Self>,
        request: R,
        delivery: Delivery,
    ) -> impl Future<Output = Result<R::Result>> {
        self.request_raw(R::METHOD, request.into_json(), delivery).map_ok(R::Result::view)
    }

    /// The body that all requests share.
    pub async fn request_raw(
        self: &Rc<Self>,
        method: &str,
        params: Json,
        delivery: Delivery,
    ) -> Result<Json> {
        let alias = delivery.alias.as_ref();
        let link = self.linked(alias.map(|(member, _)| *member)).await;
        let result = match link == Link::NoBridge && openai::object().is_some() {
            true => Err(HostError::Unsupported(method.into())),
            false => self.over_bridge(method, &params, &delivery).await,
        };
        match (result, alias) {
            (Err(HostError::Unsupported(_)), Some((member, arguments))) if openai::has(member) => {
                self.call_member(member, arguments, delivery.timeout).await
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
        let (sender, settled) = oneshot::channel();
        let sender = Cell::new(Some(sender));
        let settle = Rc::new(move |result| _ = sender.take().map(|sender| sender.send(result)));
        openai::call(name, arguments, settle.clone());
        let _timer = timer::after(timeout, Box::new(move || settle(Err(HostError::TimedOut))));
        let value = Some(settled.await.unwrap_or(Err(HostError::Closed))?)
            .filter(|value| !value.0.is_null_or_undefined())
            .unwrap_or_else(Json::empty);
        check_limits(&value).map(|()| value)
    }

    async fn over_bridge(
        self: &Rc<Self>,
        method: &str,
        params: &Json,
        Delivery { timeout, on_progress, .. }: &Delivery,
    ) -> Result<Json> {
        let call = CallTool::of(method, params);
        // Progress keeps a long call from timing out, so every tool call asks for it.
        let with_token = |token: Json| match &call {
            Some(call) => params.with("_meta", &call.meta().0.merged(&RequestMeta::new(&token).0)),
            None => params.clone(),
        };
        let id = self.bridge().request(method, &with_token, *timeout, now());
        let (settle, settled) = oneshot::channel();
        self.calls.0.borrow_mut().push(Waiter { id, settle, on_progress: on_progress.clone() });
        let _cancel = Finally(|| {
            if self.calls.take(id).is_some() {
                self.bridge().cancel(id);
                self.transmit();
            }
        });
        self.pump();
        let result = settled.await.unwrap_or(Err(HostError::Closed));
        // Some servers give this error for an unknown tool, which says nothing of the host.
        if matches!(result, Err(HostError::Unsupported(_))) && call.is_none() {
            self.unsupported.set(method, &true.into());
            self.changed(Topic::Link);
        }
        result
    }
}
