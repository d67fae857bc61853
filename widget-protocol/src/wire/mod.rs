//! The words of the MCP Apps bridge, as the specification spells them.

mod content;
mod feature;
pub mod method;
mod words;

pub use content::*;
pub use feature::{Feature, member};
pub use words::*;

/// The MCP Apps wire version.
pub const PROTOCOL_VERSION: &str = "2026-01-26";

/// The MIME type of a widget's page.
pub const MIME_TYPE: &str = "text/html;profile=mcp-app";

/// The key of MCP Apps in a client's or server's `capabilities.extensions`.
pub const EXTENSION_ID: &str = "io.modelcontextprotocol/ui";

/// JSON-RPC error codes.
pub mod code {
    /// The message is not an acceptable request.
    pub const INVALID_REQUEST: i32 = -32600;
    /// The peer does not serve the method.
    pub const METHOD_NOT_FOUND: i32 = -32601;
    /// The parameters are wrong, and sending them again will not help.
    pub const INVALID_PARAMS: i32 = -32602;
    /// The peer failed, and may succeed later.
    pub const INTERNAL_ERROR: i32 = -32603;
    /// The host or its user said no.
    pub const REFUSED: i32 = -32000;
}
