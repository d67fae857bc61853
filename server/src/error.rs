//! Mistakes that stop a server before it serves.

use std::path::PathBuf;

/// Why a server did not start. Each message gives the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum StartError {
    #[error("two tools are named `{0}`. Rename one with `#[tool(name = \"...\")]`")]
    DuplicateTool(String),
    #[error("the schema of `{tool}` is not usable: {reason}")]
    BadSchema { tool: String, reason: String },
    #[error(
        "cannot read {}: {reason}. Run `cargo widget build`, or name the folder with --dist",
        path.display()
    )]
    UnreadableDist { path: PathBuf, reason: String },
    #[error(
        "`{tool}` is shown by the widget `{widget}`, which has not been built. \
         List it under [package.metadata.widget] and run `cargo widget build`"
    )]
    MissingWidget { tool: String, widget: String },
    #[error(
        "the widget `{widget}` was built against another version of `{tool}`. \
         Run `cargo widget build`"
    )]
    StaleWidget { tool: String, widget: String },
    #[error("cannot listen on {address}: {source}. Choose another with --port or --host")]
    Listen { address: std::net::SocketAddr, source: std::io::Error },
    #[error("the transport failed: {0}")]
    Transport(String),
}
