//! This program as rustc's linker, which changes two of its arguments to make the module smaller.
//!
//! Leptos depends on wasm-streams, which exports three classes. Removing them after linking is too
//! late: their vtables would keep 15 KB of code and data alive.

use std::{ffi::OsString, process::Command};

const UNUSED: &str = "intounderlying";

/// rustc's default, and ours. Data follows the stack, and an address under 1 MiB is a byte shorter.
const STACK: (&str, &str) = ("stack-size=1048576", "stack-size=983040");

/// rustc starts a wasm linker's arguments with this.
pub const FIRST_ARGUMENT: &str = "-flavor";

/// The command to run in place of the linker with `arguments`.
pub fn command(arguments: &[OsString]) -> Command {
    let mut kept: Vec<OsString> = Vec::new();
    for argument in arguments.iter().cloned() {
        let is_unused = argument.to_string_lossy().to_lowercase().contains(UNUSED);
        if argument == STACK.0 {
            kept.push(STACK.1.into());
        } else if kept.pop_if(|last| is_unused && last == "--export").is_none() {
            kept.push(argument);
        }
    }
    // rustc has put it on PATH.
    let mut linker = Command::new("rust-lld");
    linker.args(kept);
    linker
}
