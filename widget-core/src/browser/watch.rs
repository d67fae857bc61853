//! Changes in the page that no host announces.

use std::{any::Any, cell::Cell, rc::Rc};

use super::{
    Json,
    callback::{Listener, Observer},
    construct, document, root,
};
use crate::bridge::Payload;

/// Hears `<html lang>` change, while the guard lives.
pub(crate) fn language(changed: impl Fn() + 'static) -> Box<dyn Any> {
    let options = Json::object(&[("attributeFilter", &Json::array(&[Json::string("lang")]))]);
    let observer = Observer::new("MutationObserver", Box::new(move |_| changed()));
    Box::new(observer.observing(&[Json(root().into()), options]))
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
    let seen =
        move |entries: Json| report(entries.items().last().map(|it| it.is_true("isIntersecting")));
    Box::new((
        Listener::new(Json(document().into()), "visibilitychange", Box::new(move |_| tab(None))),
        Observer::new("IntersectionObserver", Box::new(seen)).observing(&[Json(root().into())]),
    ))
}

/// The channel on which widgets of one origin say that they have written to their server. Its
/// messages hold nothing, since other apps may share the origin.
pub(crate) struct Neighbours(Json);

impl Neighbours {
    pub(crate) fn join() -> Self {
        Self(construct("BroadcastChannel", &[Json::string("widget-wrote")]).unwrap_or(Json::NULL))
    }

    pub(crate) fn announce(&self) {
        self.0.invoke("postMessage", &[Json::NULL]);
    }

    /// Hears the others, while the guard lives.
    pub(crate) fn listen(&self, heard: impl Fn() + 'static) -> Listener {
        Listener::new(self.0.clone(), "message", Box::new(move |_| heard()))
    }
}
