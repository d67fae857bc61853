//! A page on which to call an MCP server's tools, and use and check their widgets.
//!
//! One page plays four parts, by its query: the preview, the sandbox's outer frame, the checks of
//! `cargo widget check`, and one saved case for a screenshot.

#![cfg(target_arch = "wasm32")]

mod app;
mod check;
mod example;
mod server;
mod shot;

use leptos::prelude::*;
use widget_host::Sandbox;

/// Starts whichever part the page's address asks for.
pub fn start() {
    if window().location().search().is_ok_and(|it| it.starts_with("?sandbox&")) {
        // A frame whose colour scheme is not its parent's gets an opaque background.
        set_theme(&query("theme").unwrap_or_default());
        widget_host::run_sandbox_proxy().forget();
    } else if query("check").is_some() {
        mount_to_body(check::Check);
    } else if let Some(case) = query("case") {
        mount_to_body(|| view! { <shot::Shot case /> });
    } else {
        mount_to_body(app::Preview);
    }
}

fn query(key: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(key)
}

fn set_theme(theme: &str) {
    let scheme = if theme == "dark" { "color-scheme:dark" } else { "color-scheme:light" };
    _ = document().document_element().map(|root| root.set_attribute("style", scheme));
}

/// The strictest sandbox that the standard describes. Its outer frame is this page, under loopback's other name.
fn sandbox(theme: &str) -> Sandbox {
    let here = window().location();
    let other = if here.hostname().is_ok_and(|name| name == "localhost") {
        "127.0.0.1"
    } else {
        "localhost"
    };
    let proxy_url =
        format!("http://{other}:{}/?sandbox&theme={theme}", here.port().unwrap_or_default());
    Sandbox { proxy_url, allow_wasm: false, scripts_only: false }
}

fn text(value: &serde_json::Value) -> String {
    value.as_str().unwrap_or_default().into()
}

fn items(value: &serde_json::Value) -> Vec<serde_json::Value> {
    value.as_array().cloned().unwrap_or_default()
}
