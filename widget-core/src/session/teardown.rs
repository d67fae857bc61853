//! The end of a view: flush, answer, close.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use futures::future::{Either, LocalBoxFuture, select};
use gloo_timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use widget_protocol::wire::message::Empty;

use super::{Link, Session, Topic};
use crate::browser::Json;

/// The host waits for the answer, so a stuck flush must not hold it for long. The time starts again
/// for as long as writes are getting through.
const FLUSH_DEADLINE_MS: u32 = 3000;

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
    flushes: RefCell<Vec<Weak<Flush>>>,
    /// The ids of the host's requests, which it may repeat.
    requests: RefCell<Vec<Json>>,
}

impl Session {
    /// Runs `flush` at teardown, unless it has been dropped by then.
    pub fn flush_at_teardown(&self, stage: Stage, flush: &Rc<Flush>) {
        let mut flushes = self.teardown.flushes.borrow_mut();
        flushes.retain(|flush| flush.strong_count() > 0);
        let place = match stage {
            Stage::View => flushes.len(),
            Stage::Runtime => 0,
        };
        flushes.insert(place, Rc::downgrade(flush));
    }

    pub(super) fn tear_down(self: &Rc<Self>, request: Json) {
        self.teardown.requests.borrow_mut().push(request);
        if self.teardown.requests.borrow().len() > 1 {
            return;
        }
        self.tell(|ledger, _| ledger.handle_teardown());
        let session = self.clone();
        spawn_local(async move {
            let mut flush_all = Box::pin(async {
                while let Some(flush) = { session.teardown.flushes.borrow_mut().pop() } {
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
                let deadline = TimeoutFuture::new(FLUSH_DEADLINE_MS);
                if let Either::Left(_) = select(&mut flush_all, deadline).await {
                    break;
                }
            }
            session.tell(|ledger, _| ledger.close());
            for request in session.teardown.requests.take() {
                session.respond(&request, Ok(Empty::new().0));
            }
            session.bridge.borrow_mut().close();
            session.listeners.take();
            session.set_link(Link::Closed);
            session.pump();
        });
    }
}
