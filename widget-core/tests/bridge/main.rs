//! The state machine, natively: JSON in, JSON out, and a clock that the test turns.

#![cfg(not(target_arch = "wasm32"))]

mod cases;
mod height;
mod property;

use serde_json::{Value, json};
use widget_core::bridge::{Bridge, CallId, Event};

const TIMEOUT: f64 = 1000.0;

/// A bridge and its clock.
struct View {
    bridge: Bridge<Value>,
    now: f64,
}

impl View {
    fn new() -> Self {
        Self { bridge: Bridge::new(json!({ "app": 1 }), false, 0.0), now: 0.0 }
    }

    fn connected() -> Self {
        let mut view = Self::new();
        view.hear(json!({ "id": 0, "result": {} }));
        view.drain();
        view
    }

    fn call(&mut self) -> CallId {
        self.bridge.request("m", &|_| json!({}), TIMEOUT, self.now)
    }

    fn hear(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.bridge.handle_message(&message, self.now);
    }

    /// Lets time pass, waking the bridge whenever it asks.
    fn wait(&mut self, span: f64) {
        let end = self.now + span;
        while let Some(wake) = self.bridge.poll_timeout().filter(|wake| *wake <= end) {
            self.now = self.now.max(wake);
            self.bridge.handle_timeout(self.now);
        }
        self.now = end;
    }

    fn drain(&mut self) -> (Vec<Value>, Vec<Event<Value>>) {
        let sent = std::iter::from_fn(|| self.bridge.poll_transmit()).map(|mut message| {
            let version = message.as_object_mut().unwrap().remove("jsonrpc");
            assert_eq!(version, Some("2.0".into()));
            message
        });
        (sent.collect(), std::iter::from_fn(|| self.bridge.poll_event()).collect())
    }

    /// Asserts all that was sent and all that happened since the last check.
    #[track_caller]
    fn check(&mut self, sent: &[Value], events: &[Event<Value>]) {
        assert_eq!(self.drain(), (sent.to_vec(), events.to_vec()));
    }
}

fn nested(depth: usize) -> Value {
    (0..depth).fold(json!(0), |inner, _| Value::Array(vec![inner]))
}
