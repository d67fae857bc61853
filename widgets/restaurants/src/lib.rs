//! Places to eat, in five widgets that share one search.

pub mod tools;

#[cfg(target_arch = "wasm32")]
pub mod parts;

#[cfg(not(target_arch = "wasm32"))]
mod handlers;
#[cfg(not(target_arch = "wasm32"))]
pub use handlers::server;
