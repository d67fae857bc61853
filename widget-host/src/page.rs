//! Hosting a view that runs in the test's own page.

use std::{cell::Cell, pin::pin, rc::Rc};

use futures::future::select;
use gloo_timers::future::TimeoutFuture;
use js_sys::{Object, Reflect};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, MessageEvent, MessageEventInit};
use widget_protocol::wire::method;

use crate::{
    TestHost,
    js::{self, tick},
};

/// Longer than a view takes to settle on `window.openai`, or to flush at teardown.
const DEADLINE_MS: u32 = 4000;

thread_local! {
    /// The page has one `window.parent`, so it has one view at a time.
    static MOUNTED: Cell<Option<TestHost>> = const { Cell::new(None) };
}

impl TestHost {
    /// Runs a widget's `main`, and returns once the view has reported its size.
    ///
    /// Any earlier view is removed first. Mounting again on the same host is a reload: the new view
    /// gets the saved state and the same input and result, and the old one gets no time to flush.
    pub async fn mount(&self, main: impl FnOnce()) -> Self {
        if let Some(earlier) = MOUNTED.replace(Some(self.clone())) {
            earlier.discard_view().await;
        }
        let document = js::window().document().unwrap_throw();
        let container = document.create_element("div").unwrap_throw();
        container.set_id("widget");
        document.body().unwrap_throw().append_child(&container).unwrap_throw();

        self.stand_in_for_parent();
        js::set(&js::window(), "openai", &self.openai_object());
        self.state().height = None;
        if !self.profile.has_bridge() {
            self.replay_tool_call();
        }
        main();

        for _ in 0..DEADLINE_MS / 5 {
            if self.height().is_some() {
                break;
            }
            TimeoutFuture::new(5).await;
        }
        tick().await;
        self.clone()
    }

    /// Tells the view that it is about to be removed, and waits for its answer.
    pub async fn teardown(&self) {
        if self.state().post.is_some() {
            _ = self.request(method::RESOURCE_TEARDOWN, json!({})).await;
            self.state().post = None;
        }
    }

    /// Waits for what the view does after a delay, such as polling.
    pub async fn wait(&self, milliseconds: u32) {
        TimeoutFuture::new(milliseconds).await;
        tick().await;
    }

    /// Puts the tab in the background, or brings it back.
    pub async fn set_hidden(&self, hidden: bool) {
        let document = js::window().document().unwrap_throw();
        shadow(&document, "hidden", &hidden.into());
        document.dispatch_event(&Event::new("visibilitychange").unwrap_throw()).unwrap_throw();
        tick().await;
    }

    async fn discard_view(&self) {
        self.state().is_discarding = true;
        let sent = self.state().sent.len();
        // A frame that is destroyed stores nothing more, whatever becomes of its calls.
        let storage = Reflect::get(&js::window(), &"localStorage".into()).ok().map(Object::from);
        let stored = storage.as_ref().map(|storage| Object::assign(&Object::new(), storage));
        self.state().waiting.clear();
        // A view that has panicked never answers, and must not hold up the next test.
        select(pin!(self.teardown()), TimeoutFuture::new(DEADLINE_MS)).await;
        self.set_hidden(false).await;
        if let Some((storage, stored)) = storage.zip(stored) {
            Object::keys(&storage)
                .iter()
                .for_each(|key| _ = Reflect::delete_property(&storage, &key));
            Object::assign(&storage, &stored);
        }
        self.state().sent.truncate(sent);
        self.state().is_discarding = false;
        self.find("#widget").remove();
        let root = self.find("html");
        for attribute in ["style", "data-theme", "lang", "dir"] {
            root.remove_attribute(attribute).unwrap_throw();
        }
    }

    fn stand_in_for_parent(&self) {
        let parent = JsValue::from(Object::new());
        let host = self.clone();
        let post_message = Closure::<dyn Fn(JsValue)>::new(move |message| {
            let (host, message) = (host.clone(), js::to_json(&message));
            spawn_local(async move { host.receive(message) });
        });
        js::set(&parent, "postMessage", &post_message.into_js_value());
        js::set(&js::window(), "parent", &parent);

        self.state().post = Some(Rc::new(move |message: &Value| {
            let init = MessageEventInit::new();
            init.set_data(&js::from_json(message));
            let event = MessageEvent::new_with_event_init_dict("message", &init).unwrap_throw();
            // The constructor takes only a real window as the source.
            shadow(&event, "source", &parent);
            spawn_local(async move { _ = js::window().dispatch_event(&event) });
        }));
    }
}

/// Overrides a read-only property.
fn shadow(object: &Object, key: &str, value: &JsValue) {
    let descriptor = js::from_json(&json!({ "configurable": true }));
    js::set(&descriptor, "value", value);
    Reflect::define_property(object, &key.into(), descriptor.unchecked_ref()).unwrap_throw();
}
