//! A shop with three ways to pay: its own page, a saved method, and the host's payment sheet.

pub mod tools;

#[widget_protocol::server_only]
mod handlers;
#[widget_protocol::server_only]
pub use handlers::{provider, server};
