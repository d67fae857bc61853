//! A task list. The server holds the truth, and the widget ticks tasks off.

pub mod tools;

#[cfg(not(target_arch = "wasm32"))]
mod handlers;
#[cfg(not(target_arch = "wasm32"))]
pub use handlers::server;
