//! Homes to rent. The model searches broadly, narrows the results, and shows the ones it chose.

pub mod tools;

#[widget_protocol::server_only]
mod handlers;
#[widget_protocol::server_only]
pub use handlers::server;
