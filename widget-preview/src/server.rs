//! The MCP server, and the `cargo widget` that serves this page.
//!
//! The CLI passes requests on to any server. Under Trunk there is no CLI, and the page calls
//! `?server=` itself, which works for a server that needs no session.

use gloo_net::http::Request;
use serde_json::{Value, json};
use widget_host::TestHost;
use widget_protocol::wire::{MIME_TYPE, code, method};

use crate::{items, query, text};

const TRUNK_DEFAULT: &str = "http://127.0.0.1:3001/mcp";

/// The address of the server, if the page calls it directly.
pub fn direct_url() -> Option<String> {
    let is_from_cli = leptos::prelude::document().get_element_by_id("widget-config").is_some();
    (!is_from_cli).then(|| query("server").unwrap_or(TRUNK_DEFAULT.into()))
}

async fn post(url: &str, body: Value) -> Result<Value, String> {
    let unreachable = |error: gloo_net::Error| format!("Cannot reach {url}: {error}");
    let request = Request::post(url)
        .header("Content-Type", "application/json")
        .header("Accept", "application/json, text/event-stream")
        .header("MCP-Protocol-Version", "2025-11-25")
        .body(body.to_string());
    let response = request.map_err(unreachable)?.send().await.map_err(unreachable)?;
    let text = response.text().await.map_err(unreachable)?;
    let mut reply: Value = serde_json::from_str(&text)
        .map_err(|_| format!("{url} answered {}: {text}", response.status()))?;
    match reply["error"]["message"].as_str() {
        Some(message) => Err(message.into()),
        None => Ok(reply.get_mut("result").map(Value::take).unwrap_or_default()),
    }
}

/// Calls one of the CLI's own endpoints.
pub async fn cli(endpoint: &str, body: Value) -> Result<Value, String> {
    post(&format!("/api/{endpoint}"), body).await
}

pub async fn request(method: &str, params: Value) -> Result<Value, String> {
    let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    post(&direct_url().unwrap_or("/api/mcp".into()), body).await
}

pub async fn tools() -> Result<Vec<Value>, String> {
    Ok(items(&request(method::LIST_TOOLS, json!({})).await?["tools"]))
}

pub async fn call(tool: &str, input: &Value) -> Result<Value, String> {
    request(method::CALL_TOOL, json!({ "name": tool, "arguments": input })).await
}

/// Has `host` pass on all that a view may ask the server, but for tool calls.
pub fn forward_reads(host: &TestHost) {
    let lists =
        [method::LIST_RESOURCES, method::LIST_TOOLS, "resources/templates/list", "prompts/list"];
    for name in lists.into_iter().chain([method::READ_RESOURCE]) {
        host.on_async(name, move |params| async move {
            request(name, params).await.map_err(|why| (code::INTERNAL_ERROR, why))
        });
    }
}

/// The URI of the widget that shows a tool's result, under any of the names that it has had.
pub fn widget_uri(tool: &Value) -> Option<String> {
    let meta = &tool["_meta"];
    [&meta["ui"]["resourceUri"], &meta["ui/resourceUri"], &meta["openai/outputTemplate"]]
        .into_iter()
        .find_map(Value::as_str)
        .map(Into::into)
}

/// A resource, with its HTML as `text`. With `may_be_draft`, `dev` can give a page that runs only as wasm.
pub async fn resource(uri: &str, may_be_draft: bool) -> Result<Value, String> {
    let read = request(
        method::READ_RESOURCE,
        json!({ "uri": uri, "_meta": { "widget/draft": may_be_draft } }),
    )
    .await?;
    let mut resource = items(&read["contents"])
        .into_iter()
        .find(Value::is_object)
        .ok_or("the server gave no contents")?;
    if let Some(blob) = resource["blob"].as_str() {
        let bytes = leptos::prelude::window().atob(blob).or(Err("its `blob` is not base64"))?;
        resource["text"] =
            String::from_utf8_lossy(&bytes.chars().map(|byte| byte as u8).collect::<Vec<_>>())
                .into();
    }
    if resource["_meta"]["ui"].is_null() {
        // Hosts then take it from the resource's entry in the list.
        let listed = request(method::LIST_RESOURCES, json!({})).await.unwrap_or_default();
        resource["_meta"] = items(&listed["resources"])
            .iter()
            .find(|it| it["uri"] == uri)
            .map(|it| it["_meta"].clone())
            .unwrap_or_default();
    }
    Ok(resource)
}

pub fn is_widget(resource: &Value) -> bool {
    text(&resource["mimeType"]).replace(' ', "").eq_ignore_ascii_case(MIME_TYPE)
}

pub fn is_read_only(tools: &[Value], name: &str) -> bool {
    tools.iter().any(|tool| tool["name"] == name && tool["annotations"]["readOnlyHint"] == true)
}

/// Why a host would not let a view call this tool, if it would not.
pub fn refusal(tools: &[Value], name: &str) -> Option<String> {
    let Some(tool) = tools.iter().find(|tool| tool["name"] == name) else {
        return Some(format!("`{name}` is not in the server's tools/list"));
    };
    let is_for_apps = tool["_meta"]["ui"]["visibility"]
        .as_array()
        .is_none_or(|it| it.iter().any(|who| text(who) == "app"));
    (!is_for_apps).then(|| format!("`{name}` is visible only to the model"))
}
