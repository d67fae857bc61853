//! What a widget and its server agree on.
//!
//! A type marked [`#[tool]`](macro@tool) names a tool, its input and its output. The view and the
//! handler both compile against it, and the JSON Schemas come from it.
//!
//! ```
//! use widget_protocol::{Tool, data, tool};
//!
//! /// Roll an N-sided die.
//! #[tool(output = Roll, read_only)]
//! pub struct RollDice {
//!     #[schemars(range(min = 2))]
//!     pub sides: u32,
//! }
//!
//! #[data]
//! pub struct Roll {
//!     pub sides: u32,
//!     pub value: u32,
//! }
//!
//! assert_eq!(RollDice::NAME, "roll_dice");
//! ```
//!
//! Schemas and the manifest exist only on native targets, so they cost a widget nothing.

#![warn(missing_docs)]

// Lets the macros, which name this crate, work inside it.
extern crate self as widget_protocol;

pub mod checkout;
mod file;
mod job;
pub mod money;
mod page;
mod tool;
#[doc(hidden)]
pub mod usage;
pub mod wire;

pub use file::FileParam;
pub use job::{CancelJob, GetJob, Job, JobStatus};
pub use page::Page;
pub use tool::{Data, Tool, ToolInfo, Visibility};
pub use widget_macros::{data, server_only, tool, view_only, widget};

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(not(target_arch = "wasm32"))]
pub use native::*;

// The macros expand to these paths, so that an app needs none of these crates as a dependency.
#[doc(hidden)]
pub use serde;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use {inventory, schemars};
