//! Failures and hints that the user should see.

use std::rc::Rc;

use leptos::prelude::*;

use super::{hold, use_host, watch};
use crate::{
    Host, HostError, Notice,
    session::{Session, Topic},
};

/// Takes over showing the failures and hints that the runtime otherwise keeps in sight.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let notices = use_notices();
/// view! { <p role="alert">{move || notices.read().last().map(|it| it.text.clone())}</p> };
/// ```
pub fn use_notices() -> ReadSignal<Vec<Notice>> {
    let notices = watch(Topic::Notices, |session| session.notices.distinct());
    let session = use_host().session();
    session.show_notices();
    hold(Box::new(HandBack(session)));
    notices
}

struct HandBack(Rc<Session>);

impl Drop for HandBack {
    fn drop(&mut self) {
        self.0.show_notices();
    }
}

/// A hook's place among the notices. It is emptied when the component goes.
#[derive(Clone, Copy)]
pub(super) struct NoticeSlot {
    host: Host,
    source: u32,
}

impl NoticeSlot {
    pub fn new() -> Self {
        let host = use_host();
        let slot = Self { host, source: host.session().notices.new_source() };
        on_cleanup(move || slot.set(None));
        slot
    }

    pub fn set(self, notice: Option<Notice>) {
        self.host.session().set_notice(self.source, notice);
    }

    pub fn set_error(self, error: Option<&HostError>) {
        self.set(error.map(|error| Notice::error(error)));
    }
}
