//! Running other programs, and saying what is going on.

use std::{
    fmt::{self, Display},
    io::BufReader,
    path::PathBuf,
    process::{Command, ExitCode, Stdio},
    sync::LazyLock,
};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Message, diagnostic::DiagnosticLevel};
use tokio::runtime::Runtime;

use crate::children::Running;

pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const RED: Style = AnsiColor::Red.on_default().bold();

/// For the parts that use the network. The rest of this program blocks.
pub static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Runtime::new().expect("threads can be started"));

/// This program's file. Asked for after an upgrade has replaced it, Linux gives a path that is gone,
/// so `main` asks first.
pub static SELF: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::current_exe().unwrap_or_else(|_| "cargo-widget".into()));

/// A line of progress, in cargo's style. Colour is left out of a pipe, and under `NO_COLOR`.
pub fn status(verb: &str, detail: impl Display) {
    anstream::eprintln!("{GREEN}{verb:>12}{GREEN:#} {detail}");
}

pub fn complain(error: &anyhow::Error) {
    anstream::eprintln!("{RED}error:{RED:#} {error:#}");
}

/// Runs a command to its end and gives its standard output.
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

/// Runs a command to its end, with all that it prints on standard error.
pub fn run_in_sight(command: &mut Command) -> Result<()> {
    output(command.stdout(std::io::stderr()).stderr(Stdio::inherit())).map(drop)
}

/// Runs a command as if it were this program, and gives its outcome.
pub fn run_as(mut command: Command) -> ExitCode {
    match command.status() {
        Ok(status) if status.success() => return ExitCode::SUCCESS,
        // It has said why itself, unless a signal ended it.
        Ok(status) if status.code().is_some() => {}
        Ok(status) => eprintln!("{} ended with {status}", command.get_program().display()),
        Err(error) => eprintln!("cannot run {}: {error}", command.get_program().display()),
    }
    ExitCode::FAILURE
}

/// The compiler's errors, as plain text. They have been printed already.
#[derive(Debug)]
pub struct CompileErrors(pub String);

impl Display for CompileErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("fix the errors that cargo printed above")
    }
}

impl std::error::Error for CompileErrors {}

/// Runs a `cargo build` of one binary, with cargo's own progress and errors on show.
pub fn cargo_build(cargo: &mut Command) -> Result<PathBuf> {
    cargo.arg("--message-format=json-diagnostic-rendered-ansi").stdout(Stdio::piped());
    let mut cargo = Running::start(cargo).context("cannot run cargo")?;
    let (mut executable, mut errors) = (None, String::new());
    for message in
        Message::parse_stream(BufReader::new(cargo.stdout.take().context("cargo has no output")?))
    {
        match message? {
            Message::CompilerArtifact(artifact) => executable = artifact.executable.or(executable),
            Message::CompilerMessage(compiler) => {
                let text = compiler.message.rendered.unwrap_or_default();
                anstream::eprint!("{text}");
                if compiler.message.level == DiagnosticLevel::Error {
                    errors += &anstream::adapter::strip_str(&text).to_string();
                }
            }
            _ => {}
        }
    }
    ensure!(cargo.wait()?.success(), CompileErrors(errors));
    Ok(executable.context("cargo built no binary")?.into())
}

/// Ends at SIGINT, SIGTERM or SIGHUP.
pub async fn interrupted() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let (Ok(mut terminate), Ok(mut hang_up)) =
            (signal(SignalKind::terminate()), signal(SignalKind::hangup()))
        {
            return tokio::select! {
                _ = terminate.recv() => {},
                _ = hang_up.recv() => {},
                _ = tokio::signal::ctrl_c() => {},
            };
        }
    }
    _ = tokio::signal::ctrl_c().await;
}
