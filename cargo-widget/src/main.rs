//! `cargo widget`: starts, builds, previews, tests and checks widgets.

mod browser;
mod build;
mod bundle;
mod check;
mod children;
mod dev;
mod dist;
mod new;
mod page;
mod preview;
mod process;
mod source;
mod test;
mod toolchain;
mod workspace;

use std::{ffi::OsString, path::PathBuf, process::ExitCode, sync::LazyLock};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::workspace::Workspace;

const EXAMPLES: &str = "\
Examples:
  cargo widget new my-app                         Start an app
  cargo widget dev                                Try it, and see each edit
  cargo widget test                               Run its tests
  cargo widget build --server                     Make one binary to deploy
  cargo widget check dist                         Find what would leave it blank in a host
  cargo widget preview http://127.0.0.1:8000/mcp  Try any server's widgets";

/// Builds Leptos widgets into self-contained MCP Apps pages.
#[derive(Parser)]
#[command(bin_name = "cargo widget", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The workspace's Cargo.toml, if it is not above the current folder
    #[arg(long, global = true, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Start an app, or a widget for a server in another language
    #[command(
        after_help = "Examples:\n  cargo widget new my-app\n  cargo widget new my-widget --from http://127.0.0.1:8000/mcp"
    )]
    New(new::Options),
    /// Add a widget to an app, with a tool that opens it
    #[command(after_help = "Example:\n  cargo widget add receipt")]
    Add(new::add::Options),
    /// Run the server and the preview page, and show each edit
    #[command(
        after_help = "Examples:\n  cargo widget dev\n  cargo widget dev --public-url https://my-tunnel.example"
    )]
    Dev(dev::Options),
    /// Write each widget's page, and manifest.json, to dist/
    #[command(after_help = "Examples:\n  cargo widget build\n  cargo widget build --server")]
    Build(build::Options),
    /// Run the native tests, and the wasm-bindgen tests in a headless browser
    #[command(
        after_help = "Examples:\n  cargo widget test\n  cargo widget test --browser firefox -- adds\n  cargo widget test --screenshots shots"
    )]
    Test(test::Options),
    /// Run widgets in simulated hosts, and explain what would go wrong
    #[command(
        after_help = "Examples:\n  cargo widget check dist\n  cargo widget check dist/widget.html\n  cargo widget check --json http://127.0.0.1:8000/mcp\n\n\
        It exits with 1 if it finds an error, and with 2 if it cannot check."
    )]
    Check(check::Options),
    /// Serve the preview page for any MCP server
    #[command(after_help = "Example:\n  cargo widget preview http://127.0.0.1:8000/mcp")]
    Preview(preview::Options),
    /// Print completions for a shell
    #[command(
        after_help = "Examples:\n  cargo widget completions zsh > ~/.zfunc/_cargo-widget\n  cargo widget completions bash > ~/.local/share/bash-completion/completions/cargo-widget\n\n\
        Cargo's completion for zsh hands `cargo widget` over to these. In bash, type `cargo-widget`."
    )]
    Completions { shell: clap_complete::Shell },
    /// What cargo runs a wasm test with
    #[command(hide = true)]
    TestRunner {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    LazyLock::force(&process::SELF);
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if let Some(tool) = bundle::tool_stood_in_for(&arguments[1..]) {
        return process::run_as(tool);
    }
    // Cargo runs `cargo widget build` as `cargo-widget widget build`.
    if arguments.get(1).is_some_and(|first| first == "widget") {
        arguments.remove(1);
    }
    let cli = Cli::parse_from(arguments);
    let failure = if matches!(cli.command, Command::Check(_)) {
        ExitCode::from(2)
    } else {
        ExitCode::FAILURE
    };
    run(cli).unwrap_or_else(|error| {
        process::complain(&error);
        failure
    })
}

fn run(Cli { command, manifest_path }: Cli) -> Result<ExitCode> {
    let workspace = || Workspace::load(manifest_path.clone());
    match command {
        Command::New(options) => new::run(&options)?,
        Command::Add(options) => new::add::run(&workspace()?, &options)?,
        Command::Dev(options) => dev::run(workspace()?, options)?,
        Command::Build(options) => _ = build::run(&workspace()?, &options)?,
        Command::Test(options) => test::run(&workspace()?, &options)?,
        Command::Check(options) => return check::run(manifest_path.as_deref(), &options),
        Command::Preview(options) => preview::run(&options)?,
        Command::Completions { shell } => clap_complete::generate(
            shell,
            &mut Cli::command(),
            "cargo-widget",
            &mut std::io::stdout(),
        ),
        Command::TestRunner { arguments } => {
            wasm_bindgen_cli::wasm_bindgen_test_runner::run_cli_with_args(
                [OsString::new()].into_iter().chain(arguments),
            )?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
