//! The end of a view: flush, answer, close.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use futures::future::{LocalBoxFuture, select};
use gloo_timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;

use super::{Link, Session};
use crate::browser::Json;

/// The host waits for the answer, so a stuck flush must not hold it for long.
const FLUSH_DEADLINE_MS: u32 = 3000;

pub(crate) type Flush = dyn Fn() -> LocalBoxFuture<'static, ()>;

#[derive(Default)]
pub(super) struct Flushes(RefCell<Vec<Weak<Flush>>>);

impl Session {
    /// Runs `flush` at teardown, unless it has been dropped by then.
    pub fn flush_at_teardown(&self, flush: &Rc<Flush>) {
        let mut flushes = self.flushes.0.borrow_mut();
        flushes.retain(|flush| flush.strong_count() > 0);
        flushes.push(Rc::downgrade(flush));
    }

    pub(super) fn tear_down(self: &Rc<Self>, request: Json) {
        let session = self.clone();
        spawn_local(async move {
            let flush_all = Box::pin(async {
                // Newest first: what a view does last may still change state that was set up first.
                while let Some(flush) = { session.flushes.0.borrow_mut().pop() } {
                    if let Some(flush) = flush.upgrade() {
                        flush().await;
                    }
                }
            });
            drop(select(flush_all, TimeoutFuture::new(FLUSH_DEADLINE_MS)).await);
            session.respond(&request, Ok(Json::empty()));
            session.bridge.borrow_mut().close();
            session.listeners.take();
            session.set_link(Link::Closed);
            session.pump();
        });
    }
}
