//! Timers.

use std::cell::Cell;

use futures::channel::oneshot;

use super::{Json, callback::Callback, global};
use crate::bridge::{Millis, Payload};

/// Cancels its timer when dropped.
#[must_use]
pub(crate) struct Timeout {
    id: [Json; 1],
    _callback: Callback,
}

impl Drop for Timeout {
    fn drop(&mut self) {
        global().invoke("clearTimeout", &self.id);
    }
}

/// Runs `action` after `span`.
pub(crate) fn after(span: Millis, action: Box<dyn FnOnce()>) -> Timeout {
    let action = Cell::new(Some(action));
    let callback = Callback::new(Box::new(move |_| _ = action.take().map(|action| action())));
    // Browsers run a timer at once if its delay does not fit in 31 bits.
    let delay = Json::number(span.ceil().min(i32::MAX.into()));
    let id = global().invoke("setTimeout", &[callback.function(), delay]);
    Timeout { id: [id.unwrap_or(Json::NULL)], _callback: callback }
}

/// Ends after `span`.
pub(crate) async fn sleep(span: Millis) {
    // The type is that of a request's channel, whose code a page has already.
    let (wake, woken) = oneshot::channel::<crate::Result<Json>>();
    let _timer = after(span, Box::new(move || drop(wake)));
    _ = woken.await;
}
