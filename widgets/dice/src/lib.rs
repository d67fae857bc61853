//! A die that the model rolls and the user rolls again.

pub mod tools;

#[cfg(not(target_arch = "wasm32"))]
mod handlers;
#[cfg(not(target_arch = "wasm32"))]
pub use handlers::server;
