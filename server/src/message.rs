//! The limits on an incoming message, for both transports.

use rmcp::model::{ClientCapabilities, RequestId};
use serde::Deserialize;
use serde_json::{Value, json};
use widget_protocol::wire::{code, is_nested_past, method};

const MAX_DEPTH: usize = 64;
/// A value of three bytes takes a hundred times that once it is parsed.
const MAX_VALUES: usize = 250_000;

/// As much of a JSON-RPC message as is looked at before rmcp has it.
#[derive(Deserialize)]
pub(crate) struct Message {
    jsonrpc: String,
    pub id: Option<RequestId>,
    pub method: Option<String>,
}

/// Why a message is not taken.
pub(crate) struct Fault {
    pub code: i32,
    pub message: String,
}

impl Fault {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self { code: code::INVALID_REQUEST, message: message.into() }
    }

    pub fn too_large(max_bytes: usize) -> Self {
        Self::invalid(format!("A request may have at most {max_bytes} bytes (--max-body)."))
    }

    /// Logs it, and gives the JSON-RPC error.
    pub fn report(self, id: Option<RequestId>) -> Value {
        tracing::warn!(reason = self.message, "refused");
        error_reply(id, json!({ "code": self.code, "message": self.message }))
    }
}

pub(crate) fn error_reply(id: Option<RequestId>, error: Value) -> Value {
    let mut reply = json!({ "jsonrpc": "2.0", "error": error });
    // MCP has no null id, and the official SDKs do not parse one.
    if let Some(id) = id {
        reply["id"] = json!(id);
    }
    reply
}

impl Message {
    pub fn check(bytes: &[u8]) -> Result<Self, Fault> {
        check_shape(bytes)?;
        // The parser's own words for a value of the wrong type would quote it, into the log.
        match serde_json::from_slice::<Self>(bytes) {
            Ok(message)
                if message.jsonrpc == "2.0" && bytes.trim_ascii_start().starts_with(b"{") =>
            {
                Ok(message)
            }
            Err(error) if !error.is_data() => Err(Fault {
                code: code::PARSE_ERROR,
                message: format!("The request is not JSON: {error}."),
            }),
            _ => Err(Fault::invalid("A request must be one JSON-RPC object, of version 2.0.")),
        }
    }

    /// The request that this message, whose text is `bytes`, cancels.
    pub fn cancelled_request(&self, bytes: &[u8]) -> Option<RequestId> {
        self.method.as_deref().filter(|name| *name == method::CANCELLED)?;
        RequestId::deserialize(&serde_json::from_slice::<Value>(bytes).ok()?["params"]["requestId"])
            .ok()
    }
}

/// What the `initialize` request whose text is `bytes` declares.
pub(crate) fn declared_capabilities(bytes: &[u8]) -> Option<ClientCapabilities> {
    let request: Value = serde_json::from_slice(bytes).ok()?;
    ClientCapabilities::deserialize(&request["params"]["capabilities"]).ok()
}

/// Refuses JSON text that would take too much stack or memory to parse.
pub(crate) fn check_shape(json: &[u8]) -> Result<(), Fault> {
    if is_nested_past(json, MAX_DEPTH) {
        return Err(Fault::invalid(format!("A request may be nested at most {MAX_DEPTH} deep.")));
    }
    if json.len() > MAX_VALUES && count_values(json) > MAX_VALUES {
        return Err(Fault::invalid(format!("A request may have at most {MAX_VALUES} values.")));
    }
    Ok(())
}

/// Each value but the outermost follows a comma, or starts an array or an object.
fn count_values(json: &[u8]) -> usize {
    let (mut in_string, mut escaped) = (false, false);
    let starts_value = |byte: &&u8| {
        let was_escaped = std::mem::take(&mut escaped);
        escaped = !was_escaped && **byte == b'\\';
        in_string ^= !was_escaped && **byte == b'"';
        !in_string && b",[{".contains(byte)
    };
    json.iter().filter(starts_value).count()
}
