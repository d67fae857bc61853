//! Write MCP Apps and ChatGPT widgets in Leptos.
//!
//! ```no_run
//! # #[cfg(target_arch = "wasm32")] {
//! # use widget_core::doc::*;
//! use leptos::prelude::*;
//! use widget_core::{mount, use_tool, use_tool_result};
//!
//! mount(|| {
//!     let shown = use_tool_result::<RollDice>();
//!     let reroll = use_tool::<RollDice>();
//!     let roll = move || reroll.value().or_else(|| shown.read().ready().cloned());
//!     view! {
//!         <p>{move || roll().map(|roll| roll.value)}</p>
//!         <button on:click=move |_| reroll.dispatch(RollDice { sides: 6 })>"Re-roll"</button>
//!     }
//! });
//! # }
//! ```
//!
//! The layers, each of which knows only those before it: `bridge`, `browser`, `session`, `host`,
//! `hooks`. All but the first exist only on `wasm32`, so build the documentation for that target.

#![warn(missing_docs)]

pub mod bridge;
mod error;

pub use error::{HostError, Result};
pub use widget_macros::messages;
pub use widget_protocol::wire::{
    Content, Direction, DisplayMode, Feature, LogLevel, Platform, ResourceContents, Theme,
};

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(target_arch = "wasm32")]
mod hooks;
#[cfg(target_arch = "wasm32")]
mod host;
#[cfg(target_arch = "wasm32")]
mod mount;
#[cfg(target_arch = "wasm32")]
mod session;

#[cfg(target_arch = "wasm32")]
pub use {
    browser::{Json, notice::Notice},
    hooks::*,
    host::*,
    mount::mount,
};

#[doc(hidden)]
pub mod doc;
