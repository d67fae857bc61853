//! This program as cargo's wrapper around rustc, which adds the flags that name local folders.
//!
//! As `RUSTFLAGS`, they would have cargo compile every dependency again whenever one of those folders
//! changed, although the result is the same. Like this, apps can share a target folder.

use std::{env, ffi::OsString, path::Path, process::Command};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::{process::SELF, toolchain::TARGET};

const VARIABLE: &str = "CARGO_WIDGET_RUSTC";

#[derive(Serialize, Deserialize)]
pub struct Wrapper {
    /// For wasm only, so not for build scripts and macros.
    pub flags: Vec<String>,
    /// The user's own wrapper, such as sccache.
    pub inner: Option<Box<Path>>,
}

impl Wrapper {
    pub fn apply_to(&self, cargo: &mut Command) -> Result<()> {
        cargo.env("RUSTC_WRAPPER", &*SELF).env(VARIABLE, serde_json::to_string(self)?);
        Ok(())
    }

    /// Gives the wrapper if this process is running as one.
    pub fn of_this_process() -> Option<Self> {
        serde_json::from_str(&env::var(VARIABLE).ok()?).ok()
    }

    /// The command to run in place of `rustc` with `arguments`.
    pub fn command(self, rustc: &OsString, arguments: &[OsString]) -> Command {
        let mut command = Command::new(self.inner.as_deref().unwrap_or(rustc.as_ref()));
        command.args(self.inner.is_some().then_some(rustc)).args(arguments);
        if arguments.array_windows().any(|[flag, value]| flag == "--target" && value == TARGET) {
            command.args(self.flags);
        }
        command
    }
}
