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
//!
//! The features `store` and `auth` add a typed store and sign-in.

#![warn(missing_docs)]

mod audience;
#[cfg(feature = "auth")]
mod auth;
mod beside;
mod call;
mod caller;
mod check;
mod cli;
mod context;
mod dist;
mod error;
mod handler;
mod http;
#[cfg(feature = "store")]
mod jobs;
mod loop_guard;
mod message;
mod refusal;
mod reply;
mod route;
mod server;
mod service;
mod settings;
mod site;
mod start;
mod stdio;
#[cfg(feature = "store")]
pub mod store;
mod testing;

pub use axum::extract::{FromRef, State};
pub use caller::User;
pub use context::{Context, Location};
pub use error::{StartError, ToolError};
pub use handler::{FromCall, Handler};
pub use reply::{Reply, Result};
pub use rmcp;
pub use server::Server;
pub use settings::Settings;
pub use site::Site;
pub use testing::{TestClient, TestReply};
