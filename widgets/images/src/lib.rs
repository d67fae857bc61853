//! Pictures. The model sees which ones the user added, and not how the user adjusts them.

pub mod tools;

#[cfg(not(target_arch = "wasm32"))]
mod handlers;
#[cfg(not(target_arch = "wasm32"))]
pub use handlers::server;
