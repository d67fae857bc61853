//! Failures: of one call, and of starting.

use std::path::PathBuf;

use rmcp::model::{Annotations, CallToolResult, ContentBlock, MetaObject, Role, TextContent};
use widget_protocol::wire::code;

/// A tool's failure: an `isError` result, whose message the model and the widget read.
///
/// `?` turns any other error into one whose details go only to the log.
#[derive(Clone, Debug)]
pub struct ToolError {
    pub(crate) code: i32,
    pub(crate) message: String,
    /// For the model alone. A widget shows the message to its user.
    pub(crate) note: Option<String>,
    /// The step that failed has surely changed nothing.
    #[cfg(feature = "store")]
    pub(crate) is_undone: bool,
}

impl ToolError {
    /// A failure that the model can act on. Say what was wrong, and what to do next.
    pub fn new(message: impl Into<String>) -> Self {
        Self::coded(code::REFUSED, message)
    }

    /// Arguments that the schema allows and the tool does not. Name the field.
    pub fn invalid_arguments(mistake: impl std::fmt::Display) -> Self {
        Self::coded(code::INVALID_PARAMS, format!("Invalid arguments: {mistake}."))
    }

    /// A failure of the server's own. The cause is logged and not sent.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::logged(
            cause,
            "The server failed to run this tool. Tell the user; the cause is in its log.",
        )
    }

    /// What the caller is told.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn coded(code: i32, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            note: None,
            #[cfg(feature = "store")]
            is_undone: false,
        }
    }

    pub(crate) fn logged(cause: impl std::fmt::Display, message: &str) -> Self {
        tracing::error!(%cause, "tool failed");
        Self::coded(code::INTERNAL_ERROR, message)
    }

    #[cfg(feature = "store")]
    pub(crate) fn undone(cause: impl std::fmt::Display, message: &str) -> Self {
        Self { is_undone: true, ..Self::logged(cause, message) }
    }

    /// The store's refusal of a write.
    #[cfg(feature = "store")]
    pub(crate) fn unsaved(message: impl Into<String>) -> Self {
        Self { is_undone: true, ..Self::new(message) }
    }

    /// MCP has a tool's failure be a result, so that the model sees it. The code rides along.
    pub(crate) fn into_wire(self) -> CallToolResult {
        let meta =
            MetaObject([("widget/errorCode".into(), self.code.into())].into_iter().collect());
        let for_model = Annotations::default().with_audience(vec![Role::Assistant]);
        let note = self.note.map(|note| TextContent::new(note).with_annotations(for_model));
        let content =
            [ContentBlock::text(self.message)].into_iter().chain(note.map(ContentBlock::Text));
        CallToolResult::error(content.collect()).with_meta(Some(meta))
    }
}

impl<E: std::error::Error> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self::internal(error)
    }
}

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
    #[error(
        "the widget `{widget}` cannot work: its tool `{tool}` is not on this server. \
         Add its handler with `Server::tool`"
    )]
    MissingTool { tool: String, widget: String },
    #[error(
        "`{0}` needs OAuth scopes, and sign-in is off. Build with the `auth` feature and set \
         --issuer, or let anyone call it with --without-sign-in"
    )]
    SignInOff(String),
    #[error("metadata is set for `{0}`, which is not a tool or a widget of this server")]
    UnknownName(String),
    #[error("cannot set up sign-in: {0}")]
    SignIn(String),
    #[error("cannot open the database: {0}. Check --database")]
    Database(String),
    #[error("cannot listen on {address}: {source}. Choose another with --port or --host")]
    Listen { address: std::net::SocketAddr, source: std::io::Error },
    #[error("the transport failed: {0}")]
    Transport(String),
}
