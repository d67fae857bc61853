//! The view's account with its server, as a state machine. Views do not use it directly.
//!
//! It owns the call that opened the view, the view's own calls, the queue of writes and the data
//! that they change. It knows no browser, no Leptos and no clock. Its driver feeds it with the
//! `handle_*` methods and the time, and drains it with the `poll_*` methods.

mod calls;
mod data;
mod opening;
mod replica;
mod writes;

use std::{collections::VecDeque, rc::Rc};

pub use calls::Route;
use calls::{Calls, Verdict};
pub use data::AFTER_PAINT;
use data::Data;
use opening::Opening;
pub use opening::{Expected, ToolState, result_data};
pub use replica::{Shape, Snapshot, Source, Standing};
use widget_protocol::wire::{
    Payload,
    message::{CallTool, ToolResult},
};
pub use writes::{Backlog, Change, Entry, MAX_WRITES, REPEAT_WITHIN, Write};

use crate::{HostError, Result, bridge::Millis};

/// Names one of the view's own tool calls.
pub type CallId = u32;

/// More results than this never wait for a verdict. The oldest goes, since a newer one replaces it.
const MAX_SUSPECTS: usize = 8;

/// What the driver must act on.
pub enum Event<P> {
    /// Make this call, and give its outcome to [`Ledger::handle_reply`].
    Call(CallId, Result<CallTool<P>>),
    /// [`Ledger::input`] or [`Ledger::partial_input`] has changed.
    Input,
    /// A result of the opening call came with this `_meta`.
    Meta(P),
    /// [`Ledger::result`] has changed.
    Result,
    /// The server's data may have changed, so other copies of the widget should read it again.
    Wrote,
    /// The queue of writes has changed, and [`Ledger::backlog`] with it.
    Backlog,
    /// Data has changed, and now stands like this.
    Show(Rc<dyn Shape<P>>, Standing<P>),
    /// A write has succeeded, and left this snapshot.
    Saved(Rc<dyn Change<P>>, Snapshot),
}

/// Why the data's turn has come.
enum Cause<P> {
    /// Time has passed, or the view has asked for something.
    Tick,
    /// The opening call's result has changed.
    Result,
    /// The host sent this data, and it was taken for an echo or a repeat.
    Ignored(P),
    /// One of the view's calls has ended.
    Reply { id: CallId, data: Result<P>, wrote: bool },
}

type Advance<P> = fn(&mut Ledger<P>, Cause<P>, Millis);

/// The state machine.
pub struct Ledger<P> {
    opening: Opening<P>,
    calls: Calls<P>,
    /// Results that only the reply to a running call can show to be echoes.
    suspects: Vec<(ToolResult<P>, Route)>,
    data: Data<P>,
    /// Does nothing until there is data, so that a widget with none does not carry the code.
    advance: Advance<P>,
    events: VecDeque<Event<P>>,
}

impl<P: Payload> Default for Ledger<P> {
    fn default() -> Self {
        Self {
            opening: Opening::new(),
            calls: Calls::new(),
            suspects: Vec::new(),
            data: Data::new(),
            advance: |_, _, _| {},
            events: VecDeque::new(),
        }
    }
}

impl<P: Payload> Ledger<P> {
    /// The opening call's arguments.
    pub fn input(&self) -> Option<P> {
        self.opening.input.clone()
    }

    /// Those arguments, as far as the model has written them.
    pub fn partial_input(&self) -> Option<P> {
        self.input().or_else(|| self.opening.partial_input.clone())
    }

    /// Where the opening call stands.
    pub fn result(&self) -> ToolState<P> {
        self.opening.state()
    }

    /// Says which tool opened the view.
    pub fn expect(&mut self, tool: Expected<P>, now: Millis) {
        self.opening.expected = Some(tool);
        self.fetch_dropped_data(now);
    }

    /// Notes a call that the driver makes by itself. Give its end to [`Ledger::handle_reply`].
    pub fn start_call(&mut self, call: &CallTool<P>, writes: bool) -> CallId {
        self.calls.start(call.arguments(), writes)
    }

    /// Takes arguments that the host has announced.
    pub fn handle_input(&mut self, input: P, route: Route, now: Millis) {
        if self.calls.explain_input(&input, route, now) {
            self.opening.held_input = Some(input);
        } else {
            self.opening.held_input = None;
            self.take_input(input);
            self.fetch_dropped_data(now);
        }
    }

    /// Takes arguments that the model is still writing.
    pub fn handle_partial_input(&mut self, input: P) {
        if self.opening.input.is_none() {
            self.opening.partial_input = Some(input);
            self.events.push_back(Event::Input);
        }
    }

    /// Takes a result that the host has announced, which names no call.
    pub fn handle_result(&mut self, result: ToolResult<P>, route: Route, now: Millis) {
        if let Verdict::Real = self.judge(result, route, now) {
            self.calls.expect_no_echoes();
        }
    }

    /// Takes the news that the opening call was cancelled.
    pub fn handle_cancelled(&mut self, reason: Option<String>, now: Millis) {
        if self.opening.end_early(ToolState::Cancelled(reason)) {
            self.announce_result(now);
        }
    }

    /// Takes the news that a message was too large to read. It may well have been the result.
    pub fn handle_dropped(&mut self, error: HostError, now: Millis) {
        if self.opening.end_early(ToolState::Failed(error)) {
            self.announce_result(now);
        }
    }

    /// Takes the end of one of the view's calls. One that was cancelled ends as if it had timed out.
    pub fn handle_reply(&mut self, id: CallId, reply: Result<ToolResult<P>>, now: Millis) {
        let Some(wrote) = self.calls.end(id, &reply, now) else { return };
        let data = reply.and_then(|result| result_data(&result)?.ok_or_else(HostError::no_data));
        if wrote {
            self.events.push_back(Event::Wrote);
        }
        if self.opening.take_fetched(id, &data) {
            self.announce_result(now);
        }
        (self.advance)(self, Cause::Reply { id, data, wrote }, now);
        for (result, route) in std::mem::take(&mut self.suspects) {
            self.judge(result, route, now);
        }
    }

    /// Lets time pass. Call it at or after [`Ledger::poll_timeout`].
    pub fn handle_timeout(&mut self, now: Millis) {
        (self.advance)(self, Cause::Tick, now);
    }

    /// The next thing to act on.
    pub fn poll_event(&mut self) -> Option<Event<P>> {
        self.events.pop_front()
    }

    /// When to call [`Ledger::handle_timeout`]; `None` if nothing is waiting.
    pub fn poll_timeout(&self) -> Option<Millis> {
        self.data.wake
    }

    /// How many calls, results, writes and events it holds.
    pub fn footprint(&self) -> usize {
        self.calls.len() + self.suspects.len() + self.unsaved() + self.events.len()
    }

    fn send(&mut self, call: Result<CallTool<P>>, writes: bool) -> CallId {
        let id = self.calls.start(call.as_ref().ok().and_then(CallTool::arguments), writes);
        self.events.push_back(Event::Call(id, call));
        id
    }

    /// Acts on a result, or keeps it until it can be told from an echo.
    fn judge(&mut self, result: ToolResult<P>, route: Route, now: Millis) -> Verdict {
        let (data, opening) = (result_data(&result), &self.opening);
        let is_awaited = opening.has_new_input || !opening.has_ended();
        let verdict = self.calls.judge(&result, route, &|| opening.fits(&data), is_awaited);
        // The second route repeats the opening result, perhaps with the `_meta` that the first lacked.
        if let Some(meta) = result.meta()
            && (matches!(verdict, Verdict::Real) || !opening.is_news(&data))
        {
            self.events.push_back(Event::Meta(meta));
        }
        let is_news = match verdict {
            Verdict::Wait => {
                if self.suspects.len() == MAX_SUSPECTS {
                    self.suspects.remove(0);
                }
                self.suspects.push((result, route));
                return verdict;
            }
            Verdict::Echo => {
                self.opening.held_input = None;
                false
            }
            Verdict::Real => {
                self.suspects.clear();
                if let Some(input) = self.opening.held_input.take() {
                    self.take_input(input);
                }
                self.opening.has_new_input = false;
                self.opening.take_result(data.clone())
            }
        };
        if is_news {
            self.announce_result(now);
        } else if let Ok(Some(data)) = data {
            (self.advance)(self, Cause::Ignored(data), now);
        }
        verdict
    }

    fn take_input(&mut self, input: P) {
        if !self.opening.input.as_ref().is_some_and(|known| known.same_as(&input)) {
            (self.opening.input, self.opening.has_new_input) = (Some(input), true);
            self.events.push_back(Event::Input);
        }
    }

    fn announce_result(&mut self, now: Millis) {
        if let Some(call) = self.opening.call_for_dropped_data() {
            self.opening.fetching = Some(self.send(Ok(call), false));
        }
        self.events.push_back(Event::Result);
        (self.advance)(self, Cause::Result, now);
    }

    fn fetch_dropped_data(&mut self, now: Millis) {
        if self.opening.call_for_dropped_data().is_some() {
            self.announce_result(now);
        }
    }
}
