//! 100,000 sample orders. The view pages them in, and filters and adds them up with the server's own code.

pub mod query;
pub mod tools;

#[cfg(not(target_arch = "wasm32"))]
mod handlers;
#[cfg(not(target_arch = "wasm32"))]
pub use handlers::server;
