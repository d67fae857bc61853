//! A board of cards. A drag shows at once, and is taken back if the server refuses it.

pub mod tools;

#[widget_protocol::server_only]
mod handlers;
#[widget_protocol::server_only]
pub use handlers::server;
