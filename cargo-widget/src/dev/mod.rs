//! `cargo widget dev`: the app's server and the preview page, both kept up with the source.

mod jobs;
mod server;
mod watch;

use std::{
    net::TcpListener,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};
pub use server::Server;

use crate::{
    build, dist,
    preview::{self, Remote, Stage},
    process::{Background, RUNTIME, interrupted, status},
    workspace::{WidgetBin, Workspace},
};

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
    /// The URL of a tunnel to the MCP server, for ChatGPT and Claude
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Use this running server, in any language, and start none
    #[arg(long, conflicts_with_all = ["port", "public_url"])]
    url: Option<String>,
}

/// What the watcher and the jobs share.
struct Dev {
    workspace: Workspace,
    widgets: Vec<WidgetBin>,
    build: build::Options,
    dist: PathBuf,
    stage: Arc<Stage>,
    /// `None` where the server is not ours to run.
    server: Option<OwnServer>,
    background: Background,
}

struct OwnServer {
    binary: PathBuf,
    arguments: Vec<String>,
    running: Mutex<Option<Server>>,
}

pub fn run(workspace: Workspace, options: Options) -> Result<()> {
    let Options { build, port, preview_port, public_url, url } = options;
    let foreign = url.or(workspace.server_url().map(String::from));
    // A taken port should not be news at the end of a long build.
    let listener = preview::listen(preview_port)?;
    let mut arguments: Vec<String> =
        public_url.iter().map(|url| format!("--public-url={url}")).collect();
    if foreign.is_none() {
        workspace.server()?;
        let spare = TcpListener::bind(("127.0.0.1", port))
            .with_context(|| format!("cannot listen on port {port}. Choose another with --port"))?;
        arguments.push(format!("--port={}", spare.local_addr()?.port()));
    }

    let watch = watch::Watch::start(&workspace, build.folder(&workspace)?)
        .context("watching the source")?;
    let (dist, widgets) = (build::run(&workspace, &build)?, workspace.widgets(&build.package)?);
    // Before the server starts, which a signal during this build would leave running.
    let page = preview::html()?;
    let (url, server) = match foreign {
        Some(url) => (url, None),
        None => {
            let binary = Server::compile(&workspace)?;
            let running = Server::start(&binary, &dist, &arguments)?;
            (
                running.url.clone(),
                Some(OwnServer { binary, arguments, running: Mutex::new(Some(running)) }),
            )
        }
    };
    let stage = Stage::new(
        &url,
        Some(Remote::new(&url)?),
        dist::read(&dist)?,
        workspace.root().join("cases"),
    );
    let preview = preview::serve(listener, page, stage.clone())?;
    let dev = Arc::new(Dev {
        workspace,
        widgets,
        build,
        dist,
        stage,
        server,
        background: Background::default(),
    });
    watch.drive(dev.clone(), jobs::Jobs::start(&dev)?)?;

    eprintln!("\n{}\n", how_to_connect(&url, public_url.as_deref()));
    status("Server", &url);
    status("Preview", preview);
    RUNTIME.block_on(interrupted());
    dev.background.stop();
    if let Some(Ok(mut running)) = dev.server.as_ref().map(|it| it.running.lock()) {
        running.take();
        // The lock stays held, so that no job starts another.
        std::process::exit(0);
    }
    Ok(())
}

fn how_to_connect(url: &str, public_url: Option<&str>) -> String {
    let origin = url.split('/').take(3).collect::<Vec<_>>().join("/");
    let public = match public_url {
        Some(public) => format!(
            "For these two, the URL is {}/mcp",
            public.trim_end_matches('/').trim_end_matches("/mcp")
        ),
        None => format!(
            "These two need a public URL. Run a tunnel, such as `cloudflared tunnel --url {origin}`,\n\
             and start this again with --public-url and the tunnel's URL."
        ),
    };
    format!(
        "VS Code  code --add-mcp '{{\"name\":\"widget-dev\",\"type\":\"http\",\"url\":\"{url}\"}}'\n\
         ChatGPT  Turn on developer mode in Settings, and create an app with the server's URL.\n\
         Claude   In Settings, under Connectors, add a custom connector with the server's URL.\n{public}"
    )
}
