//! A request's body, within limits.

use std::time::Duration;

use axum::{
    body::{Body, Bytes, HttpBody},
    http::StatusCode,
};
use rmcp::model::RequestId;
use serde::Deserialize;
use serde_json::Value;
use widget_protocol::wire::{code, is_nested_past, method};

use super::Refusal;

const MAX_DEPTH: usize = 64;
const READ_TIMEOUT: Duration = Duration::from_secs(30);

/// As much of a JSON-RPC message as the gate looks at.
#[derive(Deserialize)]
pub(super) struct Message {
    pub method: Option<String>,
}

impl Message {
    pub fn cancelled_request(&self, bytes: &[u8]) -> Option<RequestId> {
        self.method.as_deref().filter(|name| *name == method::CANCELLED)?;
        RequestId::deserialize(&serde_json::from_slice::<Value>(bytes).ok()?["params"]["requestId"])
            .ok()
    }
}

pub(super) async fn read(body: Body, max_bytes: usize) -> Result<(Bytes, Message), Refusal> {
    let too_large = || {
        let message = format!("A request may have at most {max_bytes} bytes (--max-body).");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    if body.size_hint().lower() > max_bytes as u64 {
        return Err(too_large());
    }
    let read = tokio::time::timeout(READ_TIMEOUT, axum::body::to_bytes(body, max_bytes)).await;
    let too_slow =
        |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request's body did not come in time.");
    let bytes = read.map_err(too_slow)?.map_err(|_| too_large())?;

    let bad = |message: String| Refusal::new(StatusCode::BAD_REQUEST, message);
    if is_nested_past(&bytes, MAX_DEPTH) {
        return Err(bad(format!("A request may be nested at most {MAX_DEPTH} deep.")));
    }
    // The parser's own words for a value of the wrong type would quote it, into the log.
    match serde_json::from_slice(&bytes) {
        Ok(message) if bytes.trim_ascii_start().starts_with(b"{") => Ok((bytes, message)),
        Err(error) if !error.is_data() => Err(Refusal {
            code: code::PARSE_ERROR,
            ..bad(format!("The request is not JSON: {error}."))
        }),
        _ => Err(bad("A request must be one JSON-RPC object, whose `method` is a string.".into())),
    }
}
