//! A shop with three ways to pay: its own page, a saved method, and the host's payment sheet.

pub mod tools;

#[cfg(not(target_arch = "wasm32"))]
mod handlers;
#[cfg(not(target_arch = "wasm32"))]
pub use handlers::{provider, server};
