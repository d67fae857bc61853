//! Write MCP Apps and ChatGPT widgets in Leptos.
//!
//! ```no_run
//! # #[cfg(target_arch = "wasm32")] {
//! # use widget_core::doc::*;
//! use leptos::prelude::*;
//! use widget_core::{mount, use_latest_result};
//!
//! mount(|| {
//!     let roll = use_latest_result::<RollDice>();
//!     view! {
//!         <p>{move || roll.get().map(|roll| roll.value)}</p>
//!         <button on:click=move |_| roll.dispatch(RollDice { sides: 6 })>"Re-roll"</button>
//!     }
//! });
//! # }
//! ```
//!
//! The layers, each of which knows only those before it: `bridge`, `ledger`, `browser`, `session`,
//! `host`, `hooks`. All but the first two exist only on `wasm32`, so build the documentation for
//! that target.

#![warn(missing_docs)]

pub mod bridge;
mod error;
pub mod ledger;

pub use error::{HostError, Result};
pub use ledger::ToolState;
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
