//! Pictures. The model sees which ones the user added, and not how the user adjusts them.

pub mod tools;

#[widget_protocol::server_only]
mod handlers;
#[widget_protocol::server_only]
pub use handlers::server;
