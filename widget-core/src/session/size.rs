//! Telling the host the view's size.

use std::{cell::Cell, rc::Rc};

use widget_protocol::wire::{member, message::SizeChanged};

use super::{Link, Session, Subscription, Topic};
use crate::{
    bridge::Payload,
    browser::{Json, autosize::Autosize, openai},
};

#[derive(Default)]
pub(super) struct Size {
    /// The width and height that the view chose, in place of measuring.
    chosen: Cell<Option<(f64, f64)>>,
    measuring: Cell<Option<Autosize>>,
    mode_changes: Cell<Option<Subscription>>,
}

impl Session {
    pub fn choose_size(self: &Rc<Self>, size: Option<(f64, f64)>) {
        self.size.chosen.set(size);
        self.restart_size_reports();
    }

    /// Reports the size afresh, by the route that there now is.
    pub(super) fn restart_size_reports(self: &Rc<Self>) {
        self.size.measuring.set(None);
        self.size.mode_changes.set(None);
        if matches!(self.link.get(), Link::Connecting | Link::Closed) {
            return;
        }
        // A host sizes the frame itself in other modes, and may not remember the inline size.
        let (session, mode) = (self.clone(), self.display_mode());
        let restart = move |_: &Json| {
            if session.display_mode() != mode {
                session.restart_size_reports();
            }
        };
        self.size.mode_changes.set(Some(self.subscribe(Topic::Context, Rc::new(restart))));
        if let Some((width, height)) = self.size.chosen.get() {
            return self.report_size(Some(width), height);
        }
        let session = self.clone();
        let report = move |height| session.report_size(None, height);
        self.size.measuring.set(Some(Autosize::start(Rc::new(report))));
        self.measure_soon();
    }

    pub(super) fn measure_soon(&self) {
        if let Some(mut autosize) = self.size.measuring.take() {
            autosize.measure_soon();
            self.size.measuring.set(Some(autosize));
        }
    }

    /// Some hosts pin the frame to a reported width, so only a chosen width is reported.
    fn report_size(&self, width: Option<f64>, height: f64) {
        if self.link.get() == Link::Connected {
            self.notify(SizeChanged::new(width, height));
        } else {
            openai::tell(member::NOTIFY_INTRINSIC_HEIGHT, &[Json::number(height)]);
        }
    }
}
