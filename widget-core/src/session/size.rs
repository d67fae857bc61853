//! Telling the host the view's size.

use std::rc::Rc;

use widget_protocol::wire::{member, method};

use super::{Link, Session};
use crate::{
    bridge::Payload,
    browser::{Json, autosize::Autosize, openai},
};

#[derive(Default)]
pub(super) enum Size {
    #[default]
    Idle,
    Measured(Autosize),
    /// The view chose this width and height.
    Chosen(f64, f64),
}

impl Session {
    pub fn choose_size(self: &Rc<Self>, size: Option<(f64, f64)>) {
        self.size.replace(size.map_or(Size::Idle, |(width, height)| Size::Chosen(width, height)));
        self.restart_size_reports();
    }

    /// Reports the size afresh, by the route that there now is.
    pub(super) fn restart_size_reports(self: &Rc<Self>) {
        let session = self.clone();
        let report = Rc::new(move |width, height| session.report_size(width, height));
        let size = match (self.link.get(), self.size.take()) {
            (Link::Connecting, size) => size,
            (Link::Closed, _) => Size::Idle,
            (_, Size::Chosen(width, height)) => {
                report(width, height);
                Size::Chosen(width, height)
            }
            _ => Size::Measured(Autosize::start(report)),
        };
        self.size.replace(size);
        self.measure_soon();
    }

    pub(super) fn measure_soon(&self) {
        if let Size::Measured(autosize) = &mut *self.size.borrow_mut() {
            autosize.measure_soon();
        }
    }

    fn report_size(&self, width: f64, height: f64) {
        let (width, height) = (Json::number(width), Json::number(height));
        if self.link.get() == Link::Connected {
            self.notify_raw(
                method::SIZE_CHANGED,
                &Json::object(&[("width", &width), ("height", &height)]),
            );
        } else {
            drop(openai::call(member::NOTIFY_INTRINSIC_HEIGHT, &[height]));
        }
    }
}
