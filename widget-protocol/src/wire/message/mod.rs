//! Each request and notification of the bridge, as one type that binds its method, its parameters
//! and its result. Views and hosts both use them.
//!
//! ```
//! use serde_json::{Value, json};
//! use widget_protocol::wire::{Message, message::OpenLink};
//!
//! let sent = OpenLink::<Value>::new("https://example.com");
//! assert_eq!(sent.0, json!({ "url": "https://example.com" }));
//!
//! let heard = OpenLink::of("ui/open-link", &sent.0).unwrap();
//! assert_eq!(heard.url().as_deref(), Some("https://example.com"));
//! ```

mod conversation;
mod frame;
mod handshake;
pub mod openai;
mod rpc;
mod server;
mod tools;

pub use self::{conversation::*, frame::*, handshake::*, rpc::*, server::*, tools::*};
use super::object::*;
use super::{DisplayMode, LogLevel, Payload, Platform, Theme};
