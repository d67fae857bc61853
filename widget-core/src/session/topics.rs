//! Who listens for what.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use super::Session;
use crate::browser::Json;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic<'a> {
    /// The handshake's outcome, or what the host is known to support.
    Link,
    Context,
    /// The opening call's input, whole or partial.
    Input,
    Result,
    /// The result's `_meta`, and with it the instance's id.
    Hidden,
    /// The writes that wait, or that went wrong.
    Backlog,
    Notices,
    /// Listeners get the parameters.
    Notification(&'a str),
    /// The listener gets `[id, params]`, and must respond.
    Request(&'a str),
}

type Listener = dyn Fn(&Json);

/// Keeps its listener listening.
#[must_use]
pub(crate) struct Subscription(#[expect(dead_code, reason = "held to be dropped")] Rc<Listener>);

#[derive(Default)]
pub(super) struct Topics(RefCell<Vec<(Topic<'static>, Weak<Listener>)>>);

impl Session {
    pub fn subscribe(&self, topic: Topic<'static>, listener: Rc<Listener>) -> Subscription {
        let mut topics = self.topics.0.borrow_mut();
        if topics.len() == topics.capacity() {
            topics.retain(|(_, listener)| listener.strong_count() > 0);
        }
        topics.push((topic, Rc::downgrade(&listener)));
        Subscription(listener)
    }

    /// Returns whether anyone listened.
    pub fn publish(&self, topic: Topic, value: &Json) -> bool {
        let mut listeners = Vec::new();
        for (wanted, listener) in self.topics.0.borrow().iter() {
            if *wanted == topic && listener.strong_count() > 0 {
                listeners.push(listener.clone());
            }
        }
        // One listener may end another's subscription.
        listeners.iter().filter_map(Weak::upgrade).for_each(|listener| listener(value));
        !listeners.is_empty()
    }

    pub fn changed(&self, topic: Topic) {
        self.publish(topic, &Json::NULL);
    }
}
