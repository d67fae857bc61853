//! Keeps the replicas and the queue of writes in step with each other, and with the server.

use std::rc::Rc;

use widget_protocol::wire::Payload;

use super::{
    Backlog, CallId, Cause, Entry, Event, Ledger, Shape, Source, Standing, ToolState, Write,
    replica::{Replica, earliest},
    writes::Writes,
};
use crate::{Result, bridge::Millis};

/// A few frames, in which to draw a result before asking whether it is still true. Waiting for a
/// real frame would stall in a view that is off screen.
pub const AFTER_PAINT: Millis = 50.0;

/// How soon to ask the server about a result that was ignored, and that may have been real.
const IN_DOUBT: Millis = 1000.0;

/// How often, and for how long, to poll once the host has opened a modal. The copy of the widget
/// in there may have no way to say that it has changed something, and no host says when it closes.
const WATCH_MODAL: (Millis, Millis) = (2000.0, 300_000.0);

#[derive(PartialEq)]
enum Phase {
    Open,
    /// The host is removing the view. Writes go on, and nobody will see a failure.
    Leaving,
    Closed,
}

pub(super) struct Data<P> {
    replicas: Vec<Replica<P>>,
    writes: Writes<P>,
    phase: Phase,
    is_in_sight: bool,
    watch_until: Millis,
    pub wake: Option<Millis>,
}

impl<P: Payload> Data<P> {
    pub fn new() -> Self {
        Self {
            replicas: Vec::new(),
            writes: Writes::new(),
            phase: Phase::Open,
            is_in_sight: true,
            watch_until: f64::MIN,
            wake: None,
        }
    }
}

impl<P: Payload> Ledger<P> {
    /// Starts keeping data of this shape, which also names it from here on.
    pub fn add_replica(&mut self, shape: Rc<dyn Shape<P>>, source: Source, now: Millis) {
        self.advance = Self::advance_data;
        self.data.replicas.push(Replica::new(shape, source, now));
        self.follow_result(self.data.replicas.len() - 1, now);
        self.handle_timeout(now);
    }

    /// Stops keeping data. Its writes still go out.
    pub fn remove_replica(&mut self, shape: &Rc<dyn Shape<P>>) {
        self.data.replicas.retain(|replica| !replica.is(Some(shape)));
    }

    /// Reads data again, at the view's wish.
    pub fn refresh(&mut self, shape: &Rc<dyn Shape<P>>, now: Millis) {
        for replica in self.data.replicas.iter_mut().filter(|it| it.is(Some(shape))) {
            replica.is_asked = true;
            outdate(replica, now);
        }
        self.handle_timeout(now);
    }

    /// Queues a write, and shows it in the data at once.
    pub fn write(&mut self, shape: Rc<dyn Shape<P>>, write: Write<P>, now: Millis) {
        self.data.writes.push(write, shape, now);
        self.backlog_changed(now);
        self.handle_timeout(now);
    }

    /// Takes the journal of an earlier view. What is safe to repeat is sent, and the rest reported.
    pub fn restore(&mut self, journal: Vec<P>, now: Millis) {
        if !journal.is_empty() {
            journal.into_iter().for_each(|entry| self.data.writes.restore(Entry(entry), now));
            self.backlog_changed(now);
            self.handle_timeout(now);
        }
    }

    /// The writes that are waiting, and those that went wrong.
    pub fn backlog(&self) -> Backlog<P> {
        self.data.writes.backlog()
    }

    /// How many writes are on their way.
    pub fn unsaved(&self) -> usize {
        if self.data.phase == Phase::Closed { 0 } else { self.data.writes.queue.len() }
    }

    /// Takes the news that the view has come into sight, or gone out of it.
    pub fn handle_sight(&mut self, is_in_sight: bool, now: Millis) {
        if std::mem::replace(&mut self.data.is_in_sight, is_in_sight) != is_in_sight {
            self.handle_change_elsewhere(now);
        }
    }

    /// Takes the news that something else may have changed the server's data.
    pub fn handle_change_elsewhere(&mut self, now: Millis) {
        // A view that is out of sight reads when it comes back.
        for replica in self.data.replicas.iter_mut().filter(|_| self.data.is_in_sight) {
            replica.wake();
            replica.owe_read(now);
        }
        self.handle_timeout(now);
    }

    /// Takes the news that the host has opened a modal, or closed it.
    pub fn handle_modal(&mut self, now: Millis) {
        self.data.watch_until = now + WATCH_MODAL.1;
        self.handle_change_elsewhere(now);
    }

    /// Takes the news that the host is about to remove the view.
    pub fn handle_teardown(&mut self) {
        if self.data.phase == Phase::Open {
            (self.data.phase, self.data.wake) = (Phase::Leaving, None);
        }
    }

    /// Stops sending. Writes that are left stay in the journal.
    pub fn close(&mut self) {
        (self.data.phase, self.data.wake) = (Phase::Closed, None);
    }

    fn advance_data(&mut self, cause: Cause<P>, now: Millis) {
        match cause {
            Cause::Tick => {}
            Cause::Result => {
                (0..self.data.replicas.len()).for_each(|index| self.follow_result(index, now));
            }
            Cause::Ignored(json) => {
                for replica in &mut self.data.replicas {
                    if replica.source == Source::Opening && !replica.json.same_as(&json) {
                        replica.owe_read(now + IN_DOUBT);
                    }
                }
            }
            Cause::Reply { id, data, .. } if self.data.writes.sending == Some(id) => {
                self.end_write(data, now);
            }
            Cause::Reply { wrote: true, .. } => {
                self.data.replicas.iter_mut().for_each(|replica| outdate(replica, now));
            }
            Cause::Reply { id, data, .. } => self.end_read(id, data, now),
        }
        self.send_next(now);
        self.show();
    }

    /// Takes the opening call's result, which may be about something else than the data so far.
    fn follow_result(&mut self, index: usize, now: Millis) {
        let (replica, input) = (&mut self.data.replicas[index], &self.opening.input);
        let decoded = match self.opening.state() {
            _ if replica.source != Source::Opening => return,
            ToolState::Pending => return,
            ToolState::Ready(json) => replica.shape.decode(&json).map(|it| (it, json)),
            ToolState::Failed(error) if replica.snapshot.is_none() => Err(error),
            ToolState::Failed(_) | ToolState::Cancelled(_) => {
                return replica.settle(replica.error.clone());
            }
        };
        let (snapshot, json) = match decoded {
            Ok(decoded) => decoded,
            Err(error) => return replica.settle(Some(error)),
        };
        let before = replica.read_call(None);
        replica.input.clone_from(input);
        replica.confirm(snapshot, json, now);
        (replica.reading, replica.is_changed) = (None, false);
        // Hosts replay an old result when they remount a view.
        replica.owe_read(now + AFTER_PAINT);

        let is_same_subject = before
            .is_some_and(|old| replica.read_call(None).is_some_and(|it| it.0.same_as(&old.0)));
        for write in &mut self.data.writes.queue {
            write.shown_in.take_if(|shape| !is_same_subject && replica.is(Some(shape)));
        }
    }

    fn end_write(&mut self, result: Result<P>, now: Millis) {
        let Data { writes, replicas, phase, .. } = &mut self.data;
        writes.sending = None;
        match &result {
            Err(error) if writes.repeats_after(error, now) => return,
            // Nobody will see this failure. The journal keeps the write, for the next view to
            // repeat with those behind it, or to report.
            Err(error) if *phase != Phase::Open => {
                match error.is_lost() || *phase == Phase::Closed {
                    true => self.close(),
                    false => writes.give_up_first(),
                }
                return self.events.push_back(Event::Backlog);
            }
            _ => {}
        }
        let write = writes.queue.remove(0);
        let shown_in = replicas.iter().position(|replica| replica.is(write.shown_in.as_ref()));
        let before = shown_in.and_then(|index| replicas[index].snapshot.as_deref());
        let settled = result.and_then(|json| match &write.change {
            Some(change) => Ok(change.settle(before, &json)?.map(|it| (change.clone(), it, json))),
            None => Ok(None),
        });
        let settled =
            settled.map_err(|error| writes.fail(write, error, before, now)).unwrap_or(None);

        for (index, replica) in replicas.iter_mut().enumerate() {
            match &settled {
                Some((_, snapshot, json)) if shown_in == Some(index) => {
                    // The result may have been only a part, laid over data that was out of date.
                    if replica.error.is_some() {
                        replica.owe_read(now);
                    }
                    replica.confirm(snapshot.clone(), json.clone(), now);
                }
                // Even a write that failed may have changed something.
                _ => outdate(replica, now),
            }
        }
        self.backlog_changed(now);
        self.show();
        if let Some((change, snapshot, _)) = settled {
            self.events.push_back(Event::Saved(change, snapshot));
        }
    }

    fn end_read(&mut self, id: CallId, data: Result<P>, now: Millis) {
        if let Some(replica) = self.data.replicas.iter_mut().find(|it| it.reading == Some(id))
            && let Some(has_changed) = replica.end_read(data, now)
            && self.data.writes.take_read(replica, has_changed)
        {
            self.events.push_back(Event::Backlog);
        }
    }

    fn backlog_changed(&mut self, now: Millis) {
        for replica in &mut self.data.replicas {
            replica.discard_read(now);
            replica.is_dirty = true;
        }
        self.events.push_back(Event::Backlog);
    }

    /// Sends the next write or, when there is none, the reads that are due.
    fn send_next(&mut self, now: Millis) {
        self.data.wake = None;
        if let Some(first) = self.data.writes.queue.first() {
            if self.data.writes.sending.is_none() && self.data.phase != Phase::Closed {
                self.data.writes.sending = Some(self.send(first.call.clone(), true));
            }
            return;
        }
        let (is_open, is_in_sight) = (self.data.phase == Phase::Open, self.data.is_in_sight);
        let extra = (now < self.data.watch_until).then_some(WATCH_MODAL.0);
        for index in (0..self.data.replicas.len()).filter(|_| is_open) {
            let replica = &self.data.replicas[index];
            if replica.due(is_in_sight, extra).is_some_and(|due| due <= now) {
                // While the opening call runs, or once it is cancelled, it is not for us to repeat.
                let may_repeat = replica.is_asked || replica.error.is_some();
                let call = replica.read_call(self.opening.input.as_ref().filter(|_| may_repeat));
                let id = call.map(|call| self.send(Ok(call), false));
                self.data.replicas[index].start_read(id, now);
            }
            let due = self.data.replicas[index].due(is_in_sight, extra);
            self.data.wake = earliest(self.data.wake, due);
        }
    }

    fn show(&mut self) {
        let queue = &self.data.writes.queue;
        for replica in &mut self.data.replicas {
            if std::mem::take(&mut replica.is_dirty) {
                let own = queue.iter().filter(|write| replica.is(write.shown_in.as_ref()));
                let standing = Standing {
                    snapshot: replica.snapshot.clone(),
                    changes: own.filter_map(|write| write.change.clone()).collect(),
                    is_loading: replica.is_loading,
                    is_saving: !queue.is_empty(),
                    is_changed: replica.is_changed,
                    error: replica.error.clone(),
                };
                self.events.push_back(Event::Show(replica.shape.clone(), standing));
            }
        }
    }
}

fn outdate<P: Payload>(replica: &mut Replica<P>, now: Millis) {
    replica.reading = None;
    replica.wake();
    replica.owe_read(now);
}
