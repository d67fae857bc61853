//! Measures the content, and reports its size when it changes.

use std::{cell::RefCell, rc::Rc};

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

use super::{document, root, window};
use crate::bridge::{HeightGovernor, Verdict};

/// Long enough for content that is still growing to grow again.
const PAUSE_MS: u32 = 150;

/// Reports until dropped.
pub(crate) struct Autosize {
    observer: ResizeObserver,
    measure: Closure<dyn FnMut()>,
    soon: Option<Timeout>,
    _resize: EventListener,
}

impl Autosize {
    /// Calls `report` with width and height.
    pub(crate) fn start(report: Rc<dyn Fn(f64, f64)>) -> Self {
        let mut governor = HeightGovernor::default();
        let paused = RefCell::new(None);
        let measure = Closure::<dyn FnMut()>::new(move || {
            let pixels = |length: Result<JsValue, _>| length.ok()?.as_f64();
            let width = pixels(window().inner_width()).unwrap_or_default();
            let frame = pixels(window().inner_height()).unwrap_or_default();
            let (height, report) = (content_height(), report.clone());
            let report = move || report(width, height);
            match governor.measured(height, frame) {
                Verdict::Report => {
                    paused.take();
                    report();
                }
                Verdict::ReportLater => drop(paused.replace(Some(Timeout::new(PAUSE_MS, report)))),
                Verdict::Skip => {}
            }
        });
        let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&root());
        observer.observe(&document().body().unwrap_throw());
        // Seeing the frame change alone is how the governor knows that the content does not follow it.
        let on_resize = as_callback(&measure);
        let _resize = EventListener::new(&window(), "resize", move |_| on_resize());
        Self { observer, measure, soon: None, _resize }
    }

    /// Browsers pause observers in a frame that is off screen or has no height yet. Timers run.
    pub(crate) fn measure_soon(&mut self) {
        self.soon = Some(Timeout::new(0, as_callback(&self.measure)));
    }
}

impl Drop for Autosize {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

fn as_callback(measure: &Closure<dyn FnMut()>) -> impl Fn() + use<> {
    let measure: js_sys::Function = measure.as_ref().clone().unchecked_into();
    move || _ = measure.call0(&JsValue::NULL)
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
