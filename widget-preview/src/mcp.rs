//! As much of an MCP client as a server without sessions needs.

use gloo_net::http::Request;
use serde_json::{Value, json};

pub async fn request(server: &str, method: &str, params: Value) -> Result<Value, String> {
    let unreachable = |error: gloo_net::Error| format!("Cannot reach {server}: {error}");
    let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let request = Request::post(server)
        .header("Content-Type", "application/json")
        .header("Accept", "application/json, text/event-stream")
        .header("MCP-Protocol-Version", "2025-11-25")
        .body(body.to_string());
    let response = request.map_err(unreachable)?.send().await.map_err(unreachable)?;
    let text = response.text().await.map_err(unreachable)?;
    let mut reply: Value = serde_json::from_str(&text)
        .map_err(|_| format!("{server} answered {}: {text}", response.status()))?;
    match reply["error"]["message"].as_str() {
        Some(message) => Err(message.into()),
        None => Ok(reply["result"].take()),
    }
}

/// Arguments in the shape of `schema`. Fields that the last result also had start with its values.
pub fn example(schema: &Value, last_result: &Value) -> Value {
    match schema["type"].as_str() {
        Some("object") => (schema["properties"].as_object().into_iter().flatten())
            .map(|(name, field)| match &last_result[name] {
                Value::Null | Value::Array(_) => (name.clone(), example(field, &Value::Null)),
                known => (name.clone(), known.clone()),
            })
            .collect(),
        Some("array") => json!([example(&schema["items"], &Value::Null)]),
        Some("integer" | "number") => json!(schema["minimum"].as_i64().unwrap_or(0).max(1)),
        Some("boolean") => json!(true),
        Some("string") => schema["enum"].get(0).cloned().unwrap_or(json!("Example")),
        _ => Value::Null,
    }
}
