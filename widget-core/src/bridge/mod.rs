//! The JSON-RPC bridge as a state machine. Views do not use it directly.
//!
//! It knows no browser, no Leptos and no clock. Its driver feeds it with the `handle_*` methods and
//! the time, and drains it with the `poll_*` methods.

mod height;
mod payload;

use std::collections::VecDeque;

pub use height::{HeightGovernor, Verdict};
pub use payload::{MAX_MESSAGE_BYTES, MAX_MESSAGE_DEPTH, Payload};
use widget_protocol::wire::{code, method};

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
        let hello = (!already_sent).then(|| request(HANDSHAKE, method::INITIALIZE, &params));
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
        self.send(None, envelope(&[("method", &P::string(method)), ("params", params)]));
    }

    /// Answers a host's request with a result, or with an error's code and message.
    pub fn respond(&mut self, id: &P, answer: Result<P, (i32, &str)>) {
        let (key, value) = match answer {
            Ok(result) => ("result", result),
            Err((code, message)) => {
                let (code, message) = (P::number(code.into()), P::string(message));
                ("error", P::object(&[("code", &code), ("message", &message)]))
            }
        };
        self.outbox.push_back(envelope(&[("id", id), (key, &value)]));
    }

    /// Forgets a call, and tells the host if it has been sent.
    pub fn cancel(&mut self, id: CallId) {
        if self.take_pending(id).is_none() {
            return;
        }
        if let Phase::Ready = self.phase {
            self.notify(method::CANCELLED, &P::object(&[("requestId", &P::number(id.into()))]));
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
        let is_json_rpc = message.get_string("jsonrpc").is_some_and(|version| version == "2.0");
        if !is_json_rpc || matches!(self.phase, Phase::Closed) {
            return;
        }
        let id =
            message.get("id").filter(|id| id.as_number().is_some() || id.as_string().is_some());
        let Some(method) = message.get_string("method") else {
            // Both sides number their requests, so only the lack of a method marks a reply.
            if let (Some(id), None) = (id.as_ref().and_then(call_id), message.get("method")) {
                self.handle_reply(id, message);
            }
            return;
        };
        let params = message.get("params").unwrap_or_else(|| P::object(&[]));
        match (message.check_limits(), id) {
            (Err(error), None) => self.events.push_back(Event::Dropped(error)),
            (Err(error), Some(id)) => {
                self.respond(&id, Err((code::INVALID_REQUEST, &error.to_string())));
            }
            (Ok(()), Some(id)) if method == method::PING => self.respond(&id, Ok(P::object(&[]))),
            (Ok(()), None) if method == method::PROGRESS => self.handle_progress(params, now),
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
            self.outbox.push_back(request(HANDSHAKE, method::INITIALIZE, params));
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

    fn send(&mut self, id: Option<CallId>, message: P) {
        match self.phase {
            Phase::Connecting { .. } => self.held.push((id, message)),
            Phase::Ready => self.outbox.push_back(message),
            Phase::Failed | Phase::Closed => {}
        }
    }

    fn handle_reply(&mut self, id: CallId, reply: &P) {
        match (id, &self.phase) {
            (HANDSHAKE, Phase::Connecting { .. } | Phase::Failed) => {
                match outcome(method::INITIALIZE, reply) {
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

    fn handle_progress(&mut self, params: P, now: Millis) {
        let id = params.get("progressToken").as_ref().and_then(call_id);
        if let Some(call) = self.pending.iter_mut().find(|call| Some(call.id) == id) {
            call.deadline = now + call.timeout;
            self.events.push_back(Event::Progress(call.id, params));
        }
    }

    fn connect(&mut self, result: P) {
        self.phase = Phase::Ready;
        if !self.is_confirmed {
            self.notify(method::INITIALIZED, &P::object(&[]));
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

fn envelope<P: Payload>(fields: &[(&str, &P)]) -> P {
    P::object(&[&[("jsonrpc", &P::string("2.0"))], fields].concat())
}

fn request<P: Payload>(id: CallId, method: &str, params: &P) -> P {
    envelope(&[("id", &P::number(id.into())), ("method", &P::string(method)), ("params", params)])
}

fn call_id<P: Payload>(id: &P) -> Option<CallId> {
    let number = id.as_number()?;
    (f64::from(number as CallId) == number).then_some(number as CallId)
}

fn outcome<P: Payload>(method: &str, reply: &P) -> Result<P> {
    reply.check_limits()?;
    let Some(error) = reply.get("error") else {
        return Ok(reply.get("result").unwrap_or_else(|| P::object(&[])));
    };
    let message = error.get_string("message").or_else(|| error.as_string()).unwrap_or_default();
    Err(match error.get_number("code").map(|code| code as i32) {
        Some(code::METHOD_NOT_FOUND) => HostError::Unsupported(method.into()),
        code => HostError::Refused { code, message },
    })
}
