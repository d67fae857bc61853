//! [`Host`]: all that a view can ask of its host.

mod tools;

use std::rc::Rc;

use leptos::prelude::{GetValue, LocalStorage, StoredValue};
pub(crate) use tools::no_data;
pub use tools::{CallOptions, Progress, ToolReply};

use crate::session::Session;

/// A handle to the host, from [`use_host`](crate::use_host). It is `Copy`, like a signal.
///
/// Each request takes the standard route, and a `window.openai` alias only where that is missing.
/// It is sent once, times out after 60 seconds, and is cancelled if its future is dropped.
#[derive(Clone, Copy)]
pub struct Host(StoredValue<Rc<Session>, LocalStorage>);

impl Host {
    pub(crate) fn new(session: Rc<Session>) -> Self {
        Self(StoredValue::new_local(session))
    }

    pub(crate) fn session(self) -> Rc<Session> {
        self.0.get_value()
    }
}
