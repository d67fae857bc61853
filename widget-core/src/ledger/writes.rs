//! The queue of writes.
//!
//! Writes go out one at a time, in order. Replies carry no version, so that is the only way to know
//! that the last reply is the server's latest word.

use std::{any::Any, rc::Rc};

use widget_protocol::wire::{Payload, message::CallTool};

use super::{CallId, Shape, Snapshot, replica::Replica};
use crate::{HostError, Result, bridge::Millis};

/// The most writes that may wait at once.
pub const MAX_WRITES: usize = 1000;

/// After this long, repeating a write might undo what someone has done since.
pub const REPEAT_WITHIN: Millis = 120_000.0;

/// The journal is stored whole at each change, so larger calls are listed without their arguments.
const MAX_JOURNALLED_BYTES: usize = 16 << 10;

/// What a write does to the data. It must not call back into the ledger, except from `saved`.
pub trait Change<P> {
    /// Applies the outcome that is expected.
    fn guess(&self, data: &mut dyn Any);
    /// Whether the data has that outcome already.
    fn is_shown_by(&self, data: &dyn Any) -> bool;
    /// The snapshot that follows from the write's result, if one does.
    fn settle(&self, before: Option<&dyn Any>, result: &P) -> Result<Option<Snapshot>>;
    /// Hears that the write has succeeded. Only the driver calls it.
    fn saved(&self, snapshot: &dyn Any);
}

/// A write that the view asks for.
pub struct Write<P> {
    /// The call, or why it cannot be sent.
    pub call: Result<CallTool<P>>,
    /// What the user is told that it is.
    pub title: &'static str,
    /// Making it twice does no more than making it once.
    pub is_idempotent: bool,
    /// What it does to the data.
    pub change: Rc<dyn Change<P>>,
}

/// A write as the journal holds it: `{"title", "call", "repeatUntil"}`.
#[derive(Clone)]
pub struct Entry<P>(pub P);

impl<P: Payload> Entry<P> {
    fn new(write: &Write<P>, now: Millis) -> Self {
        let mut entry = P::object(&[("title", &P::string(write.title))]);
        if let Ok(CallTool(call)) = &write.call
            && call.to_text().is_some_and(|text| text.len() <= MAX_JOURNALLED_BYTES)
        {
            entry.insert("call", call);
        }
        if write.is_idempotent {
            entry.insert("repeatUntil", &P::number(now + REPEAT_WITHIN));
        }
        Self(entry)
    }

    /// What the user is told that it is.
    pub fn title(&self) -> String {
        self.0.get_string("title").unwrap_or_default()
    }

    /// Its call, unless that was too large to keep.
    pub fn call(&self) -> Option<CallTool<P>> {
        self.0.get("call").map(CallTool)
    }

    fn may_repeat(&self, now: Millis) -> bool {
        self.0.get_number("repeatUntil").is_some_and(|until| now <= until)
    }
}

/// What the user must be told about writes, and what a later view must be.
pub struct Backlog<P> {
    /// The writes that wait and those that are lost, for [`Ledger::restore`](super::Ledger::restore).
    pub journal: Vec<P>,
    /// Why the last write to fail did so. It stands until the next write.
    pub failure: Option<HostError>,
    /// Writes of an earlier view that failed unseen or were not safe to repeat.
    /// They stand until the next write.
    pub lost: Vec<Entry<P>>,
}

pub(super) struct Queued<P> {
    pub call: Result<CallTool<P>>,
    entry: Entry<P>,
    has_been_repeated: bool,
    /// `None` for a write of an earlier view.
    pub change: Option<Rc<dyn Change<P>>>,
    /// The data that shows it; `None` once that has moved on to another subject.
    pub shown_in: Option<Rc<dyn Shape<P>>>,
}

pub(super) struct Writes<P> {
    /// Oldest first.
    pub queue: Vec<Queued<P>>,
    /// The call that carries the first.
    pub sending: Option<CallId>,
    failure: Option<HostError>,
    /// The failed write, if it sets something and may have done so. The next read settles that.
    doubtful: Option<Queued<P>>,
    lost: Vec<Entry<P>>,
}

impl<P: Payload> Writes<P> {
    pub fn new() -> Self {
        let (queue, lost) = (Vec::new(), Vec::new());
        Self { queue, sending: None, failure: None, doubtful: None, lost }
    }

    pub fn backlog(&self) -> Backlog<P> {
        let mut journal: Vec<P> = self.lost.iter().map(|entry| entry.0.clone()).collect();
        self.queue.iter().for_each(|write| journal.push(write.entry.0.clone()));
        Backlog { journal, failure: self.failure.clone(), lost: self.lost.clone() }
    }

    pub fn push(&mut self, write: Write<P>, shown_in: Rc<dyn Shape<P>>, now: Millis) {
        self.lost.clear();
        self.doubtful = None;
        self.failure = (self.queue.len() >= MAX_WRITES)
            .then(|| HostError::TooLarge("at most 1,000 changes can wait to be saved".into()));
        if self.failure.is_none() {
            self.queue.push(Queued {
                entry: Entry::new(&write, now),
                call: write.call,
                has_been_repeated: false,
                change: Some(write.change),
                shown_in: Some(shown_in),
            });
        }
    }

    pub fn restore(&mut self, entry: Entry<P>, now: Millis) {
        match entry.call().filter(|_| entry.may_repeat(now)) {
            Some(call) => self.queue.push(Queued {
                call: Ok(call),
                entry,
                has_been_repeated: false,
                change: None,
                shown_in: None,
            }),
            None => self.lost.push(entry),
        }
    }

    /// Whether to send the first write again, which is done once if its reply was lost on the way.
    pub fn repeats_after(&mut self, error: &HostError, now: Millis) -> bool {
        self.queue.first_mut().is_some_and(|first| {
            error.is_lost()
                && first.entry.may_repeat(now)
                && !std::mem::replace(&mut first.has_been_repeated, true)
        })
    }

    pub fn give_up_first(&mut self) {
        let Entry(mut entry) = self.queue.remove(0).entry;
        entry.insert("repeatUntil", &P::null());
        self.lost.push(Entry(entry));
    }

    /// `before` is the data that the write was shown in.
    pub fn fail(
        &mut self,
        write: Queued<P>,
        error: HostError,
        before: Option<&dyn Any>,
        now: Millis,
    ) {
        // A write that guesses nothing is borne out by any change, so that counts only for a lost reply.
        let is_telling =
            || write.change.as_ref().zip(before).is_some_and(|(it, data)| !it.is_shown_by(data));
        let is_doubtful = self.failure.is_none()
            && self.queue.is_empty()
            && write.entry.may_repeat(now)
            && (error.is_lost() || matches!(error, HostError::Refused { .. }) && is_telling());
        self.doubtful = is_doubtful.then_some(write);
        self.failure = Some(error);
    }

    /// Takes the end of a read. Returns whether a failure is withdrawn.
    pub fn take_read(&mut self, replica: &Replica<P>, has_changed: bool) -> bool {
        let write = self.doubtful.take_if(|write| replica.is(write.shown_in.as_ref()));
        let shown = write.and_then(|it| it.change).zip(replica.snapshot.as_deref());
        let is_withdrawn = has_changed && shown.is_some_and(|(it, data)| it.is_shown_by(data));
        if is_withdrawn {
            self.failure = None;
        }
        is_withdrawn
    }
}
