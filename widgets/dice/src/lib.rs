//! A die that the model rolls and the user rolls again.

pub mod tools;

#[widget_protocol::server_only]
mod handlers;
#[widget_protocol::server_only]
pub use handlers::server;
