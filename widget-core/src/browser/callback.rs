//! Calls from the browser into Rust. All are of one type, since each type adds its own glue to the page.

use wasm_bindgen::prelude::*;

use super::{Json, construct};
use crate::bridge::Payload;

type Handler = Box<dyn Fn(Json)>;

/// A JavaScript function, which can be called until this is dropped.
pub(crate) struct Callback(Closure<dyn Fn(JsValue)>);

impl Callback {
    pub(crate) fn new(handler: Handler) -> Self {
        Self(Closure::new(move |argument| handler(Json(argument))))
    }

    pub(crate) fn function(&self) -> Json {
        Json(self.0.as_ref().clone())
    }

    /// The function, for the garbage collector to drop.
    pub(crate) fn into_function(self) -> Json {
        Json(self.0.into_js_value())
    }
}

/// Hears a DOM event until dropped.
pub(crate) struct Listener {
    target: Json,
    arguments: [Json; 2],
    _callback: Callback,
}

impl Listener {
    pub(crate) fn new(target: Json, event: &str, handler: Handler) -> Self {
        let callback = Callback::new(handler);
        let arguments = [Json::string(event), callback.function()];
        target.invoke("addEventListener", &arguments);
        Self { target, arguments, _callback: callback }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.target.invoke("removeEventListener", &self.arguments);
    }
}

/// One of the DOM's observers, until dropped.
pub(crate) struct Observer {
    pub observer: Json,
    _callback: Callback,
}

impl Observer {
    /// It observes nothing yet.
    pub(crate) fn new(class: &str, handler: Handler) -> Self {
        let callback = Callback::new(handler);
        let observer = construct(class, &[callback.function()]).unwrap_or(Json::NULL);
        Self { observer, _callback: callback }
    }

    /// `arguments` are the element, and any options.
    pub(crate) fn observing(self, arguments: &[Json]) -> Self {
        self.observer.invoke("observe", arguments);
        self
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        // Entries that are already on their way would reach a dropped callback.
        self.observer.invoke("takeRecords", &[]);
        self.observer.invoke("disconnect", &[]);
    }
}
