//! Measures the content, and reports its height when it changes.

use std::{cell::RefCell, rc::Rc};

use super::{
    Json,
    callback::{Listener, Observer},
    document, global, root,
    timer::{self, Timeout},
};
use crate::bridge::{HeightGovernor, Payload, Verdict};

/// Long enough for content that is still growing to grow again.
const PAUSE_MS: f64 = 150.0;

/// Reports until dropped.
pub(crate) struct Autosize {
    measure: Rc<dyn Fn()>,
    soon: Option<Timeout>,
    _watchers: (Observer, Listener),
}

impl Autosize {
    /// Calls `report` with the height. The width is the host's to choose.
    pub(crate) fn start(report: Rc<dyn Fn(f64)>) -> Self {
        let governor = RefCell::new(HeightGovernor::default());
        let paused = RefCell::new(None);
        let measure = Rc::new(move || {
            let frame = global().get_number("innerHeight").unwrap_or_default();
            let (height, report) = (content_height(), report.clone());
            let report = move || report(height);
            let verdict = governor.borrow_mut().measured(height, frame);
            match verdict {
                Verdict::Report => {
                    paused.take();
                    report();
                }
                Verdict::ReportLater => {
                    drop(paused.replace(Some(timer::after(PAUSE_MS, Box::new(report)))))
                }
                Verdict::Skip => {}
            }
        });
        let handler = || {
            let measure = measure.clone();
            Box::new(move |_| measure())
        };
        let observer = Observer::new("ResizeObserver", handler())
            .observing(&[Json(root().into())])
            .observing(&[Json(document().body().into())]);
        // Seeing the frame change alone is how the governor knows that the content does not follow it.
        let _watchers = (observer, Listener::new(global(), "resize", handler()));
        Self { measure, soon: None, _watchers }
    }

    /// Browsers pause observers in a frame that is off screen or has no height yet. Timers run.
    pub(crate) fn measure_soon(&mut self) {
        let measure = self.measure.clone();
        self.soon = Some(timer::after(0.0, Box::new(move || measure())));
    }
}

/// The height that the content wants, even if the root is styled to fill the frame.
fn content_height() -> f64 {
    let root = root();
    let style = root.style();
    let before = style.get_property_value("height").unwrap_or_default();
    _ = style.set_property("height", "max-content");
    let height = root.get_bounding_client_rect().height().ceil();
    _ = style.set_property("height", &before);
    height
}
