//! Homes to rent. The model searches broadly, narrows the results, and shows the ones it chose.

pub mod tools;

#[cfg(not(target_arch = "wasm32"))]
mod handlers;
#[cfg(not(target_arch = "wasm32"))]
pub use handlers::server;
