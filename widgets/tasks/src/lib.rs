//! A task list. The server holds the truth, and the widget ticks tasks off.

pub mod tools;

#[widget_protocol::server_only]
mod handlers;
#[widget_protocol::server_only]
pub use handlers::server;
