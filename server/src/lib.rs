//! A small MCP server for typed tools and their widgets, on rmcp and axum.
//!
//! ```no_run
//! use widget_protocol::{data, tool};
//! use widget_server::{Reply, Result, Server};
//!
//! /// Greet someone by name.
//! #[tool(output = Greeting, read_only)]
//! struct Greet {
//!     name: String,
//! }
//!
//! #[data]
//! struct Greeting {
//!     text: String,
//! }
//!
//! async fn greet(Greet { name }: Greet) -> Result<Greet> {
//!     Ok(Reply::new(Greeting { text: format!("Hello, {name}") }))
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Server::new("greeter").tool(greet).run()
//! }
//! ```

#![warn(missing_docs)]

mod cli;
mod dist;
mod error;
mod http;
mod reply;
mod route;
mod server;
mod service;

pub use error::StartError;
pub use reply::{Reply, Result, ToolError};
pub use server::Server;
pub use service::Service;
