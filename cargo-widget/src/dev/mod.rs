//! `cargo widget dev`: the app's server and the preview page, both kept up with the source.

mod jobs;
mod server;
mod watch;

use std::{
    net::TcpListener,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard},
};

use anyhow::{Context, Result};
pub use server::Server;

use crate::{
    build, children, dist,
    preview::{self, Remote, Stage},
    process::{RUNTIME, complain, interrupted, status},
    toolchain::Toolchain,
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
    /// A new widget goes at the end, so that an index always means the same one.
    widgets: RwLock<Vec<WidgetBin>>,
    build: build::Options,
    dist: PathBuf,
    stage: Arc<Stage>,
    /// `None` where the server is not ours to run.
    server: Option<OwnServer>,
}

impl Dev {
    fn widgets(&self) -> RwLockReadGuard<'_, Vec<WidgetBin>> {
        self.widgets.read().unwrap_or_else(PoisonError::into_inner)
    }
}

struct OwnServer {
    binary: PathBuf,
    arguments: Vec<String>,
}

/// The server that is running, if it is ours.
static SERVER: Mutex<Option<Server>> = Mutex::new(None);

pub fn run(workspace: Workspace, options: Options) -> Result<()> {
    children::supervise();
    RUNTIME.spawn(async {
        interrupted().await;
        stop();
        std::process::exit(0)
    });
    start(workspace, options).inspect_err(|_| stop())?;
    loop {
        std::thread::park();
    }
}

/// Stops every child, whatever else is going on.
fn stop() {
    children::stop_all();
    _ = SERVER.lock().map(|mut server| server.take());
}

/// Returns when the preview is up, and other threads have taken over.
fn start(mut workspace: Workspace, options: Options) -> Result<()> {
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

    // No edit would mend a mistyped package or a missing tool.
    workspace.widgets(&build.package)?;
    Toolchain::find(workspace.root())?;

    let mut watch = watch::Watch::start(&workspace, build.folder(&workspace)?)
        .context("watching the source")?;
    let page = preview::html()?;
    let first_build = |workspace: &Workspace| -> Result<_> {
        let dist = build::run(workspace, &build)?;
        let (url, server) = match &foreign {
            Some(url) => (url.clone(), None),
            None => {
                let own =
                    OwnServer { binary: Server::compile(workspace)?, arguments: arguments.clone() };
                (own.start(&dist)?, Some(own))
            }
        };
        Ok((dist, url, server))
    };
    let (dist, url, server) = loop {
        match first_build(&workspace) {
            Ok(built) => break built,
            Err(error) => complain(&error),
        }
        status("Waiting", "for an edit that mends this");
        watch.wait_for_an_edit();
        workspace = workspace.reload().unwrap_or(workspace);
    };
    let widgets = workspace.widgets(&build.package)?.into();
    let stage = Stage::new(
        &url,
        Some(Remote::new(&url)?),
        dist::read(&dist)?,
        workspace.root().join("cases"),
    );
    let preview = preview::serve(listener, page, stage.clone())?;
    let dev = Arc::new(Dev { workspace, widgets, build, dist, stage, server });
    watch.drive(dev.clone(), jobs::Jobs::start(&dev)?);

    eprintln!("\n{}\n", how_to_connect(&url, public_url.as_deref()));
    status("Server", &url);
    status("Preview", preview);
    Ok(())
}

impl OwnServer {
    /// Stops the server that is running, starts this one, and gives its URL.
    fn start(&self, dist: &Path) -> Result<String> {
        let mut running = SERVER.lock().unwrap_or_else(PoisonError::into_inner);
        running.take();
        Ok(running.insert(Server::start(&self.binary, dist, &self.arguments)?).url.clone())
    }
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
