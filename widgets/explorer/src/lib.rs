//! 100,000 sample orders. The view pages them in, and filters and adds them up with the server's own code.

pub mod query;
pub mod tools;

#[widget_protocol::server_only]
mod handlers;
#[widget_protocol::server_only]
pub use handlers::server;
