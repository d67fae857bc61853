//! Changes in the page that no host announces.

use std::{any::Any, cell::Cell, rc::Rc};

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;

use super::{Json, construct, document, root};
use crate::bridge::Payload;

/// One of the DOM's observers, watching `<html>` until dropped.
struct Observer {
    observer: Json,
    _callback: Closure<dyn Fn(JsValue)>,
}

impl Observer {
    fn new(class: &str, options: Json, changed: impl Fn(Json) + 'static) -> Option<Self> {
        let callback = Closure::<dyn Fn(JsValue)>::new(move |entries| changed(Json(entries)));
        let observer = construct(class, &[Json(callback.as_ref().clone())])?;
        observer.invoke("observe", &[Json(root().into()), options]);
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.observer.invoke("disconnect", &[]);
    }
}

/// Hears `<html lang>` change, while the guard lives.
pub(crate) fn language(changed: impl Fn() + 'static) -> Box<dyn Any> {
    let options = Json::object(&[("attributeFilter", &Json::array(&[Json::string("lang")]))]);
    Box::new(Observer::new("MutationObserver", options, move |_| changed()))
}

/// Hears whether the tab is in front and the frame on screen, while the guard lives.
pub(crate) fn visibility(changed: impl Fn(bool) + 'static) -> Box<dyn Any> {
    let on_screen = Cell::new(true);
    let report = Rc::new(move |is_on_screen: Option<bool>| {
        on_screen.set(is_on_screen.unwrap_or(on_screen.get()));
        changed(on_screen.get() && !document().hidden());
    });
    report(None);
    let tab = report.clone();
    Box::new((
        EventListener::new(&document(), "visibilitychange", move |_| tab(None)),
        Observer::new("IntersectionObserver", Json::NULL, move |entries| {
            report(entries.items().last().map(|entry| entry.is_true("isIntersecting")));
        }),
    ))
}

/// The channel on which widgets of one origin say that they have written to their server. Its
/// messages hold nothing, since other apps may share the origin.
pub(crate) struct Neighbours(Option<Json>);

impl Neighbours {
    pub(crate) fn join() -> Self {
        Self(construct("BroadcastChannel", &[Json::string("widget-wrote")]))
    }

    pub(crate) fn announce(&self) {
        self.0.as_ref().inspect(|channel| _ = channel.invoke("postMessage", &[Json::NULL]));
    }

    /// Hears the others, while the guard lives.
    pub(crate) fn listen(&self, heard: impl Fn() + 'static) -> Option<EventListener> {
        Some(EventListener::new(self.0.as_ref()?.0.unchecked_ref(), "message", move |_| heard()))
    }
}
