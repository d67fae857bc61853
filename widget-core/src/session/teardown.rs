//! The end of a view: flush, answer, close.

use std::{
    cell::Cell,
    rc::{Rc, Weak},
};

use futures::future::{Either, LocalBoxFuture, select};
use wasm_bindgen_futures::spawn_local;
use widget_protocol::wire::message::Empty;

use super::{Link, Session, Topic};
use crate::browser::{Json, timer};

/// The host waits for the answer, so a stuck flush must not hold it for long. The time starts again
/// for as long as writes are getting through.
const FLUSH_DEADLINE_MS: f64 = 3000.0;

pub(crate) type Flush = dyn Fn() -> LocalBoxFuture<'static, ()>;

/// When a flush runs.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    /// The view's own, which may still change state and data.
    View,
    /// The runtime's, which then sends those changes.
    Runtime,
}

#[derive(Default)]
pub(super) struct Teardown {
    /// The last runs first.
    flushes: Cell<Vec<Weak<Flush>>>,
    /// The ids of the host's requests, which it may repeat.
    requests: Cell<Vec<Json>>,
}

impl Teardown {
    fn next_flush(&self) -> Option<Weak<Flush>> {
        let mut flushes = self.flushes.take();
        let next = flushes.pop();
        self.flushes.set(flushes);
        next
    }
}

impl Session {
    /// Runs `flush` at teardown, unless it has been dropped by then.
    pub fn flush_at_teardown(&self, stage: Stage, flush: &Rc<Flush>) {
        let mut flushes = self.teardown.flushes.take();
        flushes.retain(|flush| flush.strong_count() > 0);
        let place = match stage {
            Stage::View => flushes.len(),
            Stage::Runtime => 0,
        };
        flushes.insert(place, Rc::downgrade(flush));
        self.teardown.flushes.set(flushes);
    }

    pub(super) fn tear_down(self: &Rc<Self>, request: Json) {
        let mut requests = self.teardown.requests.take();
        let is_repeat = !requests.is_empty();
        requests.push(request);
        self.teardown.requests.set(requests);
        if is_repeat {
            return;
        }
        self.tell(|ledger, _| ledger.handle_teardown());
        let session = self.clone();
        spawn_local(async move {
            let mut flush_all = Box::pin(async {
                while let Some(flush) = session.teardown.next_flush() {
                    if let Some(flush) = flush.upgrade() {
                        flush().await;
                    }
                }
                while session.unsaved() > 0 {
                    session.next(Topic::Backlog).await;
                }
            });
            let mut most = usize::MAX;
            while session.unsaved() < most {
                most = session.unsaved();
                let deadline = std::pin::pin!(timer::sleep(FLUSH_DEADLINE_MS));
                if let Either::Left(_) = select(&mut flush_all, deadline).await {
                    break;
                }
            }
            session.tell(|ledger, _| ledger.close());
            for request in session.teardown.requests.take() {
                session.respond(&request, Ok(Empty::new().0));
            }
            session.bridge().close();
            session.listeners.take();
            session.set_link(Link::Closed);
            session.pump();
        });
    }
}
