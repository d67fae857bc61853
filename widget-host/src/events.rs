//! What happens between the host and its view, as it happens.

use std::rc::Rc;

use serde_json::Value;
use widget_protocol::wire::{
    Message, member,
    message::{Envelope, SizeChanged},
};

use crate::TestHost;

/// Something that [`TestHost::observe`] hears of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A framed page has been parsed.
    Loaded,
    /// The view posted this message.
    FromView(Value),
    /// The host posted this message.
    ToView(Value),
    /// The view called this method of `window.openai`, with these parameters.
    Member(String, Value),
    /// A framed page tried what its policy forbids.
    Violation {
        /// Such as `img-src`.
        directive: String,
        /// A URL, or a word such as `wasm-eval` or `blob`.
        blocked: String,
    },
    /// A framed page's script at this URL did not load.
    Unloaded(String),
    /// A framed page threw this, and did not catch it.
    Error(String),
}

impl Event {
    /// The height that the view reports by this event, on either route.
    pub fn height(&self) -> Option<f64> {
        match self {
            Self::FromView(message) => {
                let message = Envelope(message.clone());
                SizeChanged::of(message.method()?.as_str()?, &message.params()?)?.height()
            }
            Self::Member(name, height) if name == member::NOTIFY_INTRINSIC_HEIGHT => {
                height.as_f64()
            }
            _ => None,
        }
    }
}

impl TestHost {
    /// Tells `observer` of each event from now on, in place of any earlier observer.
    pub fn observe(&self, observer: impl Fn(Event) + 'static) {
        self.state().observer = Some(Rc::new(observer));
    }

    pub(crate) fn report(&self, event: Event) {
        let observer = self.state().observer.clone();
        observer.inspect(|observer| observer(event));
    }
}
