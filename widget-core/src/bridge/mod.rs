//! The JSON-RPC bridge as a state machine. Views do not use it directly.
//!
//! It knows no browser, no Leptos and no clock. Its driver feeds it with the `handle_*` methods and
//! the time, and drains it with the `poll_*` methods.

mod height;
mod limits;

use std::collections::VecDeque;

pub use height::{HeightGovernor, Verdict};
pub(crate) use limits::check_limits;
pub use limits::{MAX_MESSAGE_BYTES, MAX_MESSAGE_DEPTH};
pub use widget_protocol::wire::Payload;
use widget_protocol::wire::{
    Message, Notification, code,
    message::{Cancelled, Empty, Envelope, Initialize, Initialized, Ping, Progress, RpcError},
};

use crate::{HostError, Result};

/// Milliseconds: a span, or an instant on any monotonic clock.
pub type Millis = f64;

/// Names one of the view's requests.
pub type CallId = u32;

/// Every copy of `ui/initialize` has this id, the page's loader's included.
const HANDSHAKE: CallId = 0;

/// When to repeat `ui/initialize`, for hosts that listen late. The last entry is when to give up.
const HANDSHAKE_RETRIES: [Millis; 7] = [250.0, 600.0, 1200.0, 2400.0, 4800.0, 7500.0, 10_000.0];

/// With this many retries due, other routes to the host are worth taking.
const SILENT_AFTER_RETRIES: usize = 2;

/// What the driver must act on.
#[derive(Clone, Debug, PartialEq)]
pub enum Event<P> {
    /// The host answered the handshake with this result. It may come after `ConnectFailed`.
    Connected(P),
    /// The host has not answered for a while, and perhaps has no bridge.
    Silent,
    /// The host refused the handshake or never answered it.
    ConnectFailed(HostError),
    /// The host sent a notification or, with an `id`, a request to [`Bridge::respond`] to.
    Incoming {
        /// The request's id.
        id: Option<P>,
        /// The method.
        method: String,
        /// The parameters; an empty object if there were none.
        params: P,
    },
    /// A notification was past the limits.
    Dropped(HostError),
    /// A pending call reported progress, with these parameters.
    Progress(CallId, P),
    /// A call ended. Each call that is not cancelled does so exactly once.
    Settled(CallId, Result<P>),
}

enum Phase<P> {
    Connecting { params: P, since: Millis, retries: usize },
    Ready,
    Failed,
    Closed,
}

struct Pending {
    id: CallId,
    method: String,
    timeout: Millis,
    deadline: Millis,
}

/// The view's end of the bridge.
pub struct Bridge<P> {
    phase: Phase<P>,
    is_confirmed: bool,
    last_id: CallId,
    pending: Vec<Pending>,
    /// Messages that wait for the handshake.
    held: Vec<(Option<CallId>, P)>,
    outbox: VecDeque<P>,
    events: VecDeque<Event<P>>,
}

impl<P: Payload> Bridge<P> {
    /// Starts the handshake with these `ui/initialize` parameters, unless they are `already_sent`.
    pub fn new(params: P, already_sent: bool, now: Millis) -> Self {
        let hello = (!already_sent).then(|| request(HANDSHAKE, Initialize::<P>::METHOD, &params));
        let mut bridge = Self {
            phase: Phase::Connecting { params, since: now, retries: 0 },
            is_confirmed: false,
            last_id: HANDSHAKE,
            pending: Vec::new(),
            held: Vec::new(),
            outbox: VecDeque::new(),
            events: VecDeque::new(),
        };
        if let Some(hello) = hello {
            bridge.outbox.push_back(hello);
        }
        bridge
    }

    /// Numbers calls from here on. After a reload, a host may still send its replies to the last view.
    pub fn skip_ids(&mut self, last_id: CallId) {
        self.last_id = last_id;
    }

    /// Says that `ui/notifications/initialized` has been sent already.
    pub fn skip_confirmation(&mut self) {
        self.is_confirmed = true;
    }

    /// Sends a request, once. `params` is given the call's id, to use as a progress token.
    pub fn request(
        &mut self,
        method: &str,
        params: &dyn Fn(P) -> P,
        timeout: Millis,
        now: Millis,
    ) -> CallId {
        self.last_id += 1;
        let id = self.last_id;
        if let Phase::Failed | Phase::Closed = self.phase {
            self.events.push_back(Event::Settled(id, Err(HostError::Closed)));
        } else {
            self.pending.push(Pending {
                id,
                method: method.into(),
                timeout,
                deadline: now + timeout,
            });
            self.send(Some(id), request(id, method, &params(P::number(id.into()))));
        }
        id
    }

    /// Sends a notification.
    pub fn notify(&mut self, method: &str, params: &P) {
        self.send(None, Envelope::call(None, method, params).0);
    }

    /// Answers a host's request with a result, or with an error's code and message.
    pub fn respond(&mut self, id: &P, answer: Result<P, (i32, &str)>) {
        self.outbox.push_back(Envelope::reply(id, answer).0);
    }

    /// Forgets a call, and tells the host if it has been sent.
    pub fn cancel(&mut self, id: CallId) {
        if self.take_pending(id).is_none() {
            return;
        }
        if let Phase::Ready = self.phase {
            self.tell(Cancelled::new(&P::number(id.into())));
        } else {
            self.held.retain(|(held, _)| *held != Some(id));
        }
    }

    /// Ends the connection, and with it every pending call.
    pub fn close(&mut self) {
        self.end(Phase::Closed);
    }

    /// Takes whatever the parent window posted.
    pub fn handle_message(&mut self, message: &P, now: Millis) {
        let envelope = Envelope(message.clone());
        let is_json_rpc = envelope.jsonrpc().is_some_and(|version| version == "2.0");
        if !is_json_rpc || matches!(self.phase, Phase::Closed) {
            return;
        }
        let id = envelope.id().filter(|id| id.as_number().is_some() || id.as_string().is_some());
        let Some(method) = envelope.method() else {
            // Both sides number their requests, so only the lack of a method marks a reply.
            if let Some(id) = id.as_ref().and_then(call_id) {
                self.handle_reply(id, &envelope);
            }
            return;
        };
        let Some(method) = method.as_string() else { return };
        let params = envelope.params().unwrap_or_else(P::empty);
        match (check_limits(message), id) {
            (Err(error), None) => self.events.push_back(Event::Dropped(error)),
            (Err(error), Some(id)) => {
                self.respond(&id, Err((code::INVALID_REQUEST, &error.to_string())));
            }
            (Ok(()), Some(id)) if method == Ping::<P>::METHOD => {
                self.respond(&id, Ok(Empty::new().0));
            }
            (Ok(()), None) if method == Progress::<P>::METHOD => {
                self.handle_progress(Progress(params), now);
            }
            (Ok(()), id) => self.events.push_back(Event::Incoming { id, method, params }),
        }
    }

    /// Lets time pass. Call it at or after [`Bridge::poll_timeout`].
    pub fn handle_timeout(&mut self, now: Millis) {
        while let Some(late) = self.pending.iter().find(|call| call.deadline <= now) {
            let id = late.id;
            self.cancel(id);
            self.events.push_back(Event::Settled(id, Err(HostError::TimedOut)));
        }
        // One step at a time: after a long pause, the host deserves another chance to answer.
        if let Phase::Connecting { params, since, retries } = &mut self.phase
            && now >= *since + HANDSHAKE_RETRIES[*retries]
        {
            *since = now - HANDSHAKE_RETRIES[*retries];
            *retries += 1;
            if *retries == HANDSHAKE_RETRIES.len() {
                return self.fail(HostError::TimedOut);
            }
            self.outbox.push_back(request(HANDSHAKE, Initialize::<P>::METHOD, params));
            if *retries == SILENT_AFTER_RETRIES {
                self.events.push_back(Event::Silent);
            }
        }
    }

    /// Whether the handshake is still being tried.
    pub fn is_connecting(&self) -> bool {
        matches!(self.phase, Phase::Connecting { .. })
    }

    /// The next message to post to the parent window.
    pub fn poll_transmit(&mut self) -> Option<P> {
        self.outbox.pop_front()
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<Event<P>> {
        self.events.pop_front()
    }

    /// When to call [`Bridge::handle_timeout`]; `None` if nothing is waiting.
    pub fn poll_timeout(&self) -> Option<Millis> {
        let retry = match self.phase {
            Phase::Connecting { since, retries, .. } => Some(since + HANDSHAKE_RETRIES[retries]),
            _ => None,
        };
        self.pending.iter().map(|call| call.deadline).chain(retry).reduce(f64::min)
    }

    fn tell<N: Notification<P>>(&mut self, notification: N) {
        self.notify(N::METHOD, &notification.into_json());
    }

    fn send(&mut self, id: Option<CallId>, message: P) {
        match self.phase {
            Phase::Connecting { .. } => self.held.push((id, message)),
            Phase::Ready => self.outbox.push_back(message),
            Phase::Failed | Phase::Closed => {}
        }
    }

    fn handle_reply(&mut self, id: CallId, reply: &Envelope<P>) {
        match (id, &self.phase) {
            (HANDSHAKE, Phase::Connecting { .. } | Phase::Failed) => {
                match outcome(Initialize::<P>::METHOD, reply) {
                    Ok(result) => self.connect(result),
                    Err(_) if matches!(self.phase, Phase::Failed) => {}
                    Err(error) => self.fail(error),
                }
            }
            (_, Phase::Ready) => {
                if let Some(call) = self.take_pending(id) {
                    self.events.push_back(Event::Settled(id, outcome(&call.method, reply)));
                }
            }
            _ => {}
        }
    }

    fn handle_progress(&mut self, progress: Progress<P>, now: Millis) {
        let id = progress.token().as_ref().and_then(call_id);
        if let Some(call) = self.pending.iter_mut().find(|call| Some(call.id) == id) {
            call.deadline = now + call.timeout;
            self.events.push_back(Event::Progress(call.id, progress.0));
        }
    }

    fn connect(&mut self, result: P) {
        self.phase = Phase::Ready;
        if !self.is_confirmed {
            self.tell(Initialized::new());
        }
        for (_, message) in std::mem::take(&mut self.held) {
            self.outbox.push_back(message);
        }
        self.events.push_back(Event::Connected(result));
    }

    fn fail(&mut self, error: HostError) {
        self.events.push_back(Event::ConnectFailed(error));
        self.end(Phase::Failed);
    }

    fn end(&mut self, phase: Phase<P>) {
        self.phase = phase;
        self.held.clear();
        for call in std::mem::take(&mut self.pending) {
            self.events.push_back(Event::Settled(call.id, Err(HostError::Closed)));
        }
    }

    fn take_pending(&mut self, id: CallId) -> Option<Pending> {
        let index = self.pending.iter().position(|call| call.id == id)?;
        Some(self.pending.remove(index))
    }
}

fn request<P: Payload>(id: CallId, method: &str, params: &P) -> P {
    Envelope::call(Some(&P::number(id.into())), method, params).0
}

fn call_id<P: Payload>(id: &P) -> Option<CallId> {
    let number = id.as_number()?;
    (f64::from(number as CallId) == number).then_some(number as CallId)
}

fn outcome<P: Payload>(method: &str, reply: &Envelope<P>) -> Result<P> {
    check_limits(&reply.0)?;
    let Some(error) = reply.error().map(RpcError) else {
        return Ok(reply.result().unwrap_or_else(P::empty));
    };
    let message = error.message().or_else(|| error.0.as_string()).unwrap_or_default();
    Err(match error.code().map(|code| code as i32) {
        Some(code::METHOD_NOT_FOUND) => HostError::Unsupported(method.into()),
        code => HostError::Refused { code, message },
    })
}
