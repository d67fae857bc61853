//! The messages and words of the MCP Apps bridge, as the specification spells them.

mod content;
mod feature;
pub mod message;
pub mod method;
mod object;
mod payload;
mod words;

pub use content::*;
pub use feature::{Feature, member};
pub use object::{Any, Field, Message, Notification, Object, Request};
pub use payload::Payload;
pub use words::*;

/// The MCP Apps wire version.
pub const PROTOCOL_VERSION: &str = "2026-01-26";

/// The MIME type of a widget's page.
pub const MIME_TYPE: &str = "text/html;profile=mcp-app";

/// The key of MCP Apps in a client's or server's `capabilities.extensions`.
pub const EXTENSION_ID: &str = "io.modelcontextprotocol/ui";

/// The key in a result's `_meta` of a random secret, under which the view that shows it saves state.
pub const INSTANCE_ID: &str = "widget/instanceId";

/// The field of a result's data that tells the model what to do next. Some hosts give the model only
/// the data. It is not part of a tool's output type, and a view never sees it.
pub const NEXT_STEP: &str = "_next";

/// JSON-RPC error codes.
pub mod code {
    /// The message is not JSON.
    pub const PARSE_ERROR: i32 = -32700;
    /// The message is not an acceptable request.
    pub const INVALID_REQUEST: i32 = -32600;
    /// The peer does not serve the method.
    pub const METHOD_NOT_FOUND: i32 = -32601;
    /// The parameters are wrong, and sending them again will not help.
    pub const INVALID_PARAMS: i32 = -32602;
    /// The peer failed, and may succeed later.
    pub const INTERNAL_ERROR: i32 = -32603;
    /// The work took too long.
    pub const TIMED_OUT: i32 = -32001;
    /// The peer or its user said no.
    pub const REFUSED: i32 = -32000;
}

/// The name in a URI that the bundler made, `ui://<name>/<content hash>.html`, and in no other.
pub fn widget_name(uri: &str) -> Option<&str> {
    let (name, hash) = uri.strip_prefix("ui://")?.strip_suffix(".html")?.split_once('/')?;
    (hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(name)
}

/// Whether JSON text has arrays and objects more than `limit` deep. It parses nothing.
pub fn is_nested_past(json: &[u8], limit: usize) -> bool {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    for &byte in json {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' if depth == limit => return true,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

/// Ends the `lang` that the bundler writes, to tell it from one by which a host gives the user's locale.
pub const OWN_LANGUAGE: &str = "-x-page";
