//! An appointment at a bicycle workshop, one decision at a time. The server keeps the progress.

pub mod tools;

#[widget_protocol::server_only]
mod handlers;
#[widget_protocol::server_only]
pub use handlers::server;
