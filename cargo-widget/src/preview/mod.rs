//! The preview page and what stands behind it, for `preview`, `dev`, `check` and screenshots.

pub mod cases;
mod http;
mod page;
mod remote;
mod stage;

use std::path::PathBuf;

use anyhow::Result;
pub use http::{listen, serve, serve_headless};
pub use page::html;
pub use remote::Remote;
pub use stage::Stage;

use crate::process::{RUNTIME, interrupted, status};

#[derive(clap::Args)]
pub struct Options {
    /// The server's Streamable HTTP endpoint
    url: String,
    /// The preview page's port; 0 takes any free one
    #[arg(long, default_value_t = 3000)]
    preview_port: u16,
    /// Where saved cases go
    #[arg(long, value_name = "FOLDER", default_value = "cases")]
    cases: PathBuf,
}

pub fn run(Options { url, preview_port, cases }: &Options) -> Result<()> {
    let listener = listen(*preview_port)?;
    let stage = Stage::new(url, Some(Remote::connected(url)?), Vec::new(), cases.clone());
    status("Preview", serve(listener, html()?, stage)?);
    RUNTIME.block_on(interrupted());
    Ok(())
}
