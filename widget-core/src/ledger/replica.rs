//! The view's copy of some of the server's data, and when to read it again.

use std::{any::Any, rc::Rc};

use widget_protocol::wire::{Payload, message::CallTool};

use super::{CallId, Change};
use crate::{HostError, Result, bridge::Millis};

/// The wait after a failed read starts at the first, and doubles up to the second.
const RETRY: (Millis, Millis) = (1000.0, 30_000.0);

/// A refusal may be the user's own. The wait after one starts at this many doublings, and has no end.
const REFUSED: u32 = 6;
/// So many doublings that the wait is for ever.
const HOPELESS: u32 = 21;

/// Polling halves its pace after this many reads with no change, up to this many times.
const IDLE: (u32, u32) = (6, 3);

/// Data in the author's type, which the ledger holds and does not look into.
pub type Snapshot = Rc<dyn Any>;

/// What only the view knows about its data. It must not call back into the ledger, except from `show`.
pub trait Shape<P> {
    /// Gives data its type.
    fn decode(&self, data: &P) -> Result<Snapshot>;
    /// The read-only call that gets fresh data, if there is one.
    fn read_call(&self, snapshot: Option<&dyn Any>, input: Option<&P>) -> Option<CallTool<P>>;
    /// How often to poll, if at all.
    fn interval(&self, snapshot: &dyn Any) -> Option<Millis>;
    /// Hears how the data stands. Only the driver calls it.
    fn show(&self, standing: Standing<P>);
}

/// Where data first comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The result of the opening call, and of any that the host shows in its place.
    Opening,
    /// A read of its own.
    Read,
}

/// How data stands.
pub struct Standing<P> {
    /// The server's last word.
    pub snapshot: Option<Snapshot>,
    /// The writes to lay over it, in order.
    pub changes: Vec<Rc<dyn Change<P>>>,
    /// There is neither a snapshot nor a reason for the lack of one.
    pub is_loading: bool,
    /// A write is waiting.
    pub is_saving: bool,
    /// It has changed since it first came from its source.
    pub is_changed: bool,
    /// Why there is no snapshot, or no fresh one.
    pub error: Option<HostError>,
}

pub(super) struct Replica<P> {
    pub shape: Rc<dyn Shape<P>>,
    pub source: Source,
    pub snapshot: Option<Snapshot>,
    /// The JSON that last changed the snapshot.
    pub json: P,
    /// The opening call's input when its result came.
    pub input: Option<P>,
    pub is_loading: bool,
    pub is_changed: bool,
    pub error: Option<HostError>,
    /// The view has yet to be shown a change.
    pub is_dirty: bool,
    /// The read whose reply is wanted.
    pub reading: Option<CallId>,
    /// When a read is owed, whether or not the view is in sight.
    owed: Option<Millis>,
    /// The view asked for the next read, so any failure is worth showing.
    pub is_asked: bool,
    read_at: Millis,
    failures: u32,
    is_refused: bool,
    idle_reads: u32,
}

impl<P: Payload> Replica<P> {
    pub fn new(shape: Rc<dyn Shape<P>>, source: Source, now: Millis) -> Self {
        Self {
            shape,
            source,
            snapshot: None,
            json: P::null(),
            input: None,
            is_loading: true,
            is_changed: false,
            error: None,
            is_dirty: false,
            reading: None,
            owed: (source == Source::Read).then_some(now),
            is_asked: false,
            read_at: now,
            failures: 0,
            is_refused: false,
            idle_reads: 0,
        }
    }

    /// Whether `shape` is this replica's.
    pub fn is(&self, shape: Option<&Rc<dyn Shape<P>>>) -> bool {
        shape.is_some_and(|shape| Rc::ptr_eq(shape, &self.shape))
    }

    /// Also names what the data is about, such as which list it is.
    pub fn read_call(&self, latest_input: Option<&P>) -> Option<CallTool<P>> {
        self.shape.read_call(self.snapshot.as_deref(), self.input.as_ref().or(latest_input))
    }

    pub fn confirm(&mut self, snapshot: Snapshot, json: P, now: Millis) {
        self.is_changed = self.snapshot.replace(snapshot).is_some();
        (self.json, self.read_at, self.idle_reads, self.failures) = (json, now, 0, 0);
        self.settle(None);
    }

    /// Ends the wait for data, with the reason if none came.
    pub fn settle(&mut self, error: Option<HostError>) {
        (self.error, self.is_loading, self.is_dirty) = (error, false, true);
    }

    pub fn owe_read(&mut self, at: Millis) {
        self.owed = earliest(self.owed, Some(at));
    }

    /// A read that is under way may have been answered before a change that is now known of.
    pub fn discard_read(&mut self, now: Millis) {
        if self.reading.take().is_some() {
            self.owe_read(now);
        }
    }

    /// When to read next. `extra` is an interval to poll at beside the view's own.
    pub fn due(&self, is_in_sight: bool, extra: Option<Millis>) -> Option<Millis> {
        let own = self.snapshot.as_deref().and_then(|snapshot| self.shape.interval(snapshot));
        let interval = earliest(own, extra);
        let doubled = |wait: Millis, times: u32| wait * f64::from(1_u32 << times.min(20));
        let wait = match self.failures {
            0 => interval.map(|it| doubled(it, (self.idle_reads / IDLE.0).min(IDLE.1))),
            count if self.is_refused => Some(doubled(RETRY.0, count - 1)),
            count => Some(doubled(RETRY.0, count - 1).min(RETRY.1.max(interval.unwrap_or(0.0)))),
        };
        let timed = wait.filter(|_| is_in_sight).map(|wait| self.read_at + wait);
        earliest(self.owed, timed).filter(|_| self.reading.is_none())
    }

    pub fn start_read(&mut self, id: Option<CallId>, now: Millis) {
        (self.reading, self.owed, self.read_at) = (id, None, now);
    }

    /// Starts polling at full pace again.
    pub fn wake(&mut self) {
        self.idle_reads = 0;
    }

    /// Returns whether the data has changed, unless the read failed.
    pub fn end_read(&mut self, data: Result<P>, now: Millis) -> Option<bool> {
        (self.reading, self.read_at) = (None, now);
        let must_show = std::mem::take(&mut self.is_asked) || self.snapshot.is_none();
        let news = data.and_then(|json| match json.same_as(&self.json) {
            true => Ok(None),
            false => Ok(Some((self.shape.decode(&json)?, json))),
        });
        match news {
            Ok(Some((snapshot, json))) => {
                self.confirm(snapshot, json, now);
                return Some(true);
            }
            Ok(None) => {
                (self.failures, self.idle_reads) = (0, self.idle_reads.saturating_add(1));
                self.is_dirty |= self.error.take().is_some();
                return Some(false);
            }
            // Asking again will not help, and the user has what this host can give.
            Err(error @ (HostError::Unsupported(_) | HostError::Closed)) => {
                (self.failures, self.is_refused) = (HOPELESS, true);
                if must_show {
                    self.settle(Some(error));
                }
            }
            Err(error) => {
                self.is_refused = matches!(error, HostError::Refused { .. }) && !error.is_lost();
                let least = if self.is_refused { REFUSED } else { 1 };
                self.failures = self.failures.saturating_add(1).max(least);
                self.settle(Some(error));
            }
        }
        None
    }
}

pub(super) fn earliest(one: Option<Millis>, other: Option<Millis>) -> Option<Millis> {
    match (one, other) {
        (Some(one), Some(other)) if other < one => Some(other),
        _ => one.or(other),
    }
}
