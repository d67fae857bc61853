//! An appointment at a bicycle workshop, one decision at a time. The server keeps the progress.

pub mod tools;

#[cfg(not(target_arch = "wasm32"))]
mod handlers;
#[cfg(not(target_arch = "wasm32"))]
pub use handlers::server;
