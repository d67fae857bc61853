//! The view's own calls, and which of the host's notifications they explain.
//!
//! A diagram in the specification has hosts echo a view's calls as input and result notifications,
//! which name no call. No host that we have run does, so a result that could be real is taken as
//! real. It is an echo only if it cannot be the opening tool's, or if the host has just announced
//! both the arguments and the reply of one of the view's calls.

use widget_protocol::wire::{Payload, message::ToolResult};

use super::{CallId, result_data};
use crate::{HostError, Result, bridge::Millis};

/// An echo follows its call closely, so a few calls and a short time are enough.
const REMEMBERED: usize = 8;
const ECHO_WITHIN: Millis = 2000.0;

/// How news came. A host with both routes says everything twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// A notification on the bridge.
    Bridge = 1,
    /// A global of `window.openai`.
    Globals = 2,
}

const BOTH_ROUTES: u8 = Route::Bridge as u8 | Route::Globals as u8;

pub(super) enum Verdict {
    Real,
    Echo,
    /// Ask again when a running call has ended.
    Wait,
}

enum Stage<P> {
    Running,
    /// With what the result said, if there was one.
    Answered(Option<P>, Millis),
    /// No reply will show what its echo looks like.
    Abandoned,
}

struct Call<P> {
    id: CallId,
    arguments: Option<P>,
    writes: bool,
    stage: Stage<P>,
    /// The routes by which the host has announced its arguments, and its result.
    inputs: u8,
    results: u8,
}

pub(super) struct Calls<P> {
    /// Oldest first.
    calls: Vec<Call<P>>,
    last_id: CallId,
}

impl<P: Payload> Calls<P> {
    pub fn new() -> Self {
        Self { calls: Vec::new(), last_id: 0 }
    }

    pub fn len(&self) -> usize {
        self.calls.len()
    }

    pub fn start(&mut self, arguments: Option<P>, writes: bool) -> CallId {
        self.last_id += 1;
        let (id, stage) = (self.last_id, Stage::Running);
        self.calls.push(Call { id, arguments, writes, stage, inputs: 0, results: 0 });
        id
    }

    /// Says whether the call writes, unless it is not running.
    pub fn end(&mut self, id: CallId, reply: &Result<ToolResult<P>>, now: Millis) -> Option<bool> {
        let is_running = |call: &Call<P>| matches!(call.stage, Stage::Running);
        let call = self.calls.iter_mut().find(|call| call.id == id && is_running(call))?;
        call.stage = match reply {
            Err(HostError::TimedOut) => Stage::Abandoned,
            reply => Stage::Answered(reply.as_ref().ok().map(gist), now),
        };
        let writes = call.writes;
        let is_forgotten = |call: &Call<P>| call.id != id && !is_running(call);
        if self.calls.iter().filter(|call| is_forgotten(call)).count() >= REMEMBERED {
            self.calls.remove(self.calls.iter().position(is_forgotten)?);
        }
        Some(writes)
    }

    /// Whether these may be the arguments of a recent call. Each call explains them once a route.
    pub fn explain_input(&mut self, input: &P, route: Route, now: Millis) -> bool {
        let explains = |call: &&mut Call<P>| {
            !matches!(call.stage, Stage::Answered(_, at) if now > at + ECHO_WITHIN)
                && call.inputs & route as u8 == 0
                && call.arguments.as_ref().is_some_and(|own| own.same_as(input))
        };
        self.calls.iter_mut().find(explains).map(|call| call.inputs |= route as u8).is_some()
    }

    /// `fits` says whether the result could be the opening tool's. While one `is_awaited`, a result
    /// that fits is taken for it, however much it looks like an echo.
    pub fn judge(
        &mut self,
        result: &ToolResult<P>,
        route: Route,
        fits: &dyn Fn() -> bool,
        is_awaited: bool,
    ) -> Verdict {
        if self.calls.is_empty() {
            return Verdict::Real;
        }
        let (said, fits, mut verdict) = (gist(result), fits(), Verdict::Real);
        for call in &mut self.calls {
            let is_announced = call.inputs != 0 && call.results & route as u8 == 0;
            let is_likely = !fits || is_announced && !is_awaited;
            let is_echo = match &call.stage {
                Stage::Answered(Some(reply), _) => is_likely && reply.same_as(&said),
                Stage::Abandoned => is_announced && !fits,
                Stage::Running if is_likely => {
                    verdict = Verdict::Wait;
                    false
                }
                _ => false,
            };
            if is_echo {
                call.results |= route as u8;
                return Verdict::Echo;
            }
        }
        verdict
    }

    /// Takes the news that a real result has just come. Any echo of a call's arguments would have
    /// come before it, and so would that of a reply.
    pub fn expect_no_echoes(&mut self) {
        for call in &mut self.calls {
            call.arguments = None;
            if let Stage::Answered(..) = call.stage {
                call.results = BOTH_ROUTES;
            }
        }
    }
}

/// What a result says, in a form that is the same by either route.
fn gist<P: Payload>(result: &ToolResult<P>) -> P {
    result_data(result).ok().flatten().unwrap_or_else(|| P::string(&result.text_for_user()))
}
