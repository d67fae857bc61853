//! `cargo widget dev`: the app's server, and the preview page beside it.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Context, Result, bail};
use axum::{Router, response::Html, response::Redirect, routing::get};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::TcpListener,
    process::Command,
};

use crate::{
    build,
    bundle::{Bundler, Engines},
    process::{cargo_build, status},
    workspace::{WidgetBin, Workspace},
};

const PREVIEW: &str = "widget-preview";

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    build: build::Options,
    /// The MCP server's port; 0 takes any free one
    #[arg(long, default_value_t = 3001)]
    port: u16,
    /// The preview page's port; 0 takes any free one
    #[arg(long, default_value_t = 3000)]
    preview_port: u16,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let package = workspace.server()?;
    let dist = build::run(workspace, &options.build)?;
    let preview = preview_page().context("building the preview page")?;
    let server = cargo_build(workspace.native_build(package).args(["--bin", package]))
        .with_context(|| format!("compiling the server `{package}`"))?;
    serve(server, &dist, preview, options)
}

/// The preview's source comes with the CLI's.
fn preview_page() -> Result<String> {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(PREVIEW).join("Cargo.toml");
    let workspace = Workspace::load(Some(manifest))?;
    let bin = WidgetBin::of(workspace.package(PREVIEW)?, PREVIEW)?;
    Bundler::new(&workspace)?.page(&bin, &serde_json::json!({}), Engines::WasmOnly)
}

#[tokio::main]
async fn serve(server: PathBuf, dist: &Path, preview: String, options: &Options) -> Result<()> {
    let listener =
        TcpListener::bind(("127.0.0.1", options.preview_port)).await.with_context(|| {
            format!(
                "cannot listen on port {}. Choose another with --preview-port",
                options.preview_port
            )
        })?;
    let mut server = Command::new(server)
        .args(["--port", &options.port.to_string(), "--dist"])
        .arg(dist)
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    let mut log = BufReader::new(server.stderr.take().context("no standard error")?).lines();
    let url = loop {
        let Some(line) = log.next_line().await? else { bail!("the server did not start") };
        match line.split_once(" is serving ") {
            Some((_, url)) => break url.to_owned(),
            None => eprintln!("{line}"),
        }
    };
    status("Server", &url);
    status("Preview", format!("http://{}/", listener.local_addr()?));

    let router = Router::new()
        .route("/", get(Redirect::temporary(&format!("/preview?server={url}"))))
        .route("/preview", get(Html(preview)));
    let pass_on_log = async {
        while let Ok(Some(line)) = log.next_line().await {
            eprintln!("{line}");
        }
    };
    tokio::select! {
        biased;
        () = interrupted() => Ok(()),
        served = axum::serve(listener, router) => Ok(served?),
        () = pass_on_log => bail!("the server stopped"),
    }
}

async fn interrupted() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        return tokio::select! { _ = terminate.recv() => {}, _ = tokio::signal::ctrl_c() => {} };
    }
    _ = tokio::signal::ctrl_c().await;
}
