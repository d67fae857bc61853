//! The limits on an incoming message, for both transports.

use rmcp::model::RequestId;
use serde::Deserialize;
use serde_json::{Value, json};
use widget_protocol::wire::{code, is_nested_past, method};

const MAX_DEPTH: usize = 64;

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
        json!({ "jsonrpc": "2.0", "id": id, "error": { "code": self.code, "message": self.message } })
    }
}

impl Message {
    pub fn check(bytes: &[u8]) -> Result<Self, Fault> {
        if is_nested_past(bytes, MAX_DEPTH) {
            return Err(Fault::invalid(format!(
                "A request may be nested at most {MAX_DEPTH} deep."
            )));
        }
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
