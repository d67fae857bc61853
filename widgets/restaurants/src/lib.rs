//! Places to eat, in five widgets that share one search.

pub mod tools;

#[widget_protocol::view_only]
pub mod parts;

#[widget_protocol::server_only]
mod handlers;
#[widget_protocol::server_only]
pub use handlers::server;
