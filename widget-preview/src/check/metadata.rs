//! What can be told without running a widget.

use serde_json::Value;
use widget_host::is_origin;
use widget_protocol::wire::MIME_TYPE;

use super::finding::{Finding, error, warning};
use crate::{
    items,
    server::{is_widget, widget_uri},
    text,
};

/// The least that a known host takes, and the most.
const PAGE_LIMITS: (usize, usize) = (1 << 20, 16 << 20);
const RESULT_LIMIT: usize = 150_000;

pub fn of_tool(tool: &Value) -> Vec<Finding> {
    let (meta, mut found) = (&tool["_meta"], Vec::new());
    let hints = ["readOnlyHint", "destructiveHint", "openWorldHint"].into_iter();
    let missing: Vec<&str> = hints.filter(|hint| !tool["annotations"][hint].is_boolean()).collect();
    if !missing.is_empty() {
        found.push(warning(
            "missing-annotations",
            format!("It has no {}. ChatGPT requires these, and hosts treat an unmarked tool as a write.", missing.join(", ")),
            "Set each to true or false in the tool's `annotations`.",
        ));
    }
    if widget_uri(tool).is_some() && meta["ui"]["resourceUri"].is_null() {
        let cause = "It names its widget only by an older key, which not every host reads.";
        found.push(warning("legacy-link", cause, "Also set `_meta.ui.resourceUri`."));
    }
    if !meta["ui"]["csp"].is_null() {
        let cause = "It has `_meta.ui.csp`, which hosts ignore on a tool.";
        found.push(warning(
            "csp-on-tool",
            cause,
            "Move it to the `_meta` of the item that resources/read returns.",
        ));
    }
    found
}

pub fn of_resource(uri: &str, resource: &Value) -> Vec<Finding> {
    let (bytes, mut found) = (resource["text"].as_str().map_or(0, str::len), Vec::new());
    if !uri.starts_with("ui://") {
        found.push(error(
            "wrong-scheme",
            "Hosts load only `ui://` resources as widgets.",
            "Register it under a URI that starts with `ui://`.",
        ));
    }
    let mime_type = text(&resource["mimeType"]);
    if !is_widget(resource) {
        let cause =
            format!("Its MIME type is {mime_type:?}, so hosts do not take it for a widget.");
        found.push(error(
            "wrong-mime-type",
            cause,
            format!("Return it with `mimeType: \"{MIME_TYPE}\"`."),
        ));
    }
    if bytes > PAGE_LIMITS.0 {
        let cause = format!(
            "It has {bytes} bytes. Qwen Code refuses a page over 1 MiB, and Goose one over 16 MiB."
        );
        let fix = "Drop dependencies, or move large assets to a domain in `resourceDomains`.";
        found.push(Finding { is_error: bytes > PAGE_LIMITS.1, ..warning("too-large", cause, fix) });
    }
    let lists = resource["_meta"]["ui"]["csp"].as_object().into_iter().flatten();
    for (key, domain) in
        lists.flat_map(|(key, list)| items(list).into_iter().map(move |it| (key, text(&it))))
    {
        if !is_origin(&domain) {
            let cause =
                format!("`{key}` has {domain:?}, which is not an origin. Hosts may drop it.");
            found.push(warning(
                "invalid-domain",
                cause,
                "Write it like `https://cdn.example.com`.",
            ));
        }
    }
    found
}

pub fn of_result(result: &Value) -> Vec<Finding> {
    let mut found = Vec::new();
    if items(&result["content"]).iter().any(|block| block["type"] == "resource_link") {
        let cause =
            "Its result has a `resource_link` block. Claude then sends the widget no result.";
        found.push(warning(
            "resource-link",
            cause,
            "Put the link in text or in `structuredContent`.",
        ));
    }
    let length = result.to_string().chars().count();
    if length > RESULT_LIMIT {
        let cause = format!(
            "Its result has {length} characters. Past about 150,000, Claude may replace it with a pointer to a file."
        );
        found.push(warning(
            "result-too-large",
            cause,
            "Return less, and let the widget page through the rest.",
        ));
    }
    found
}
