//! `cargo widget`: builds Leptos widgets into self-contained pages, and previews them.

mod build;
mod bundle;
mod dev;
mod dist;
mod page;
mod process;
mod toolchain;
mod workspace;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};

use crate::workspace::Workspace;

/// Builds Leptos widgets into self-contained MCP Apps pages.
#[derive(Parser)]
#[command(bin_name = "cargo widget", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The workspace's Cargo.toml, if it is not above the current folder
    #[arg(long, global = true, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Write each widget's page, and manifest.json, to dist/
    Build(build::Options),
    /// Build, start the server, and serve a page on which to try its tools and widgets
    Dev(dev::Options),
}

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == bundle::linker::FIRST_ARGUMENT) {
        return bundle::linker::run(std::env::args_os().skip(1));
    }
    // Cargo runs `cargo widget build` as `cargo-widget widget build`.
    let arguments = std::env::args_os().enumerate();
    let arguments = arguments.filter(|(index, argument)| *index != 1 || argument != "widget");
    let cli = Cli::parse_from(arguments.map(|(_, argument)| argument));

    let ran = Workspace::load(cli.manifest_path).and_then(|workspace| match cli.command {
        Command::Build(options) => build::run(&workspace, &options).map(drop),
        Command::Dev(options) => dev::run(&workspace, &options),
    });
    match ran {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
