//! Running other programs, and saying what is going on.

use std::{
    fmt::Display,
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;

/// A line of progress, in cargo's style.
pub fn status(verb: &str, detail: impl Display) {
    eprintln!("{verb:>12} {detail}");
}

/// Runs a command to its end and gives its standard output. Standard error goes where it is set to.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{program} ended with {}\n{}",
        output.status,
        complaint.trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a `cargo build` of one binary, with cargo's own progress and errors on show.
pub fn cargo_build(cargo: &mut Command) -> Result<PathBuf> {
    cargo.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit());
    let messages = output(cargo).ok().context("fix the errors that cargo printed above")?;
    let executable = Message::parse_stream(messages.as_bytes()).find_map(|message| match message {
        Ok(Message::CompilerArtifact(artifact)) => artifact.executable,
        _ => None,
    });
    Ok(executable.context("cargo built no binary")?.into())
}
