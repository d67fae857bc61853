//! One saved case, alone on the page, for `cargo widget test --screenshots`.

use leptos::{html::Iframe, prelude::*, task::spawn_local};
use serde_json::json;
use widget_host::{Profile, TestHost};

use crate::{check::watch, items, query, server, text};

/// The CLI takes its picture when `#report` has text.
#[component]
pub fn Shot(case: String) -> impl IntoView {
    let (frame, report) = (NodeRef::<Iframe>::new(), RwSignal::new(String::new()));
    let (theme, width) = (query("theme").unwrap_or_default(), query("width").unwrap_or_default());
    crate::set_theme(&theme);
    let show = async move |frame| {
        let cases = items(&server::cli("state", json!({})).await?["cases"]);
        let case =
            cases.into_iter().find(|it| it["name"] == case).ok_or("there is no such case")?;
        let (name, tools) = (text(&case["tool"]), server::tools().await?);
        let Some(uri) = server::widget_uri(
            tools
                .iter()
                .find(|it| it["name"] == name)
                .ok_or(format!("there is no tool `{name}`"))?,
        ) else {
            return Ok(false);
        };
        let result = match case["result"].clone() {
            serde_json::Value::Null if server::is_read_only(&tools, &name) => {
                server::call(&name, &case["input"]).await?
            }
            serde_json::Value::Null => {
                return Err(format!(
                    "`{name}` is not marked read-only, so the case needs a saved `result`"
                ));
            }
            saved => saved,
        };
        let host = TestHost::new(Profile::Strict)
            .with_context(json!({ "theme": theme }))
            .with_call(Some(case["input"].clone()), Some(result));
        watch::watch(
            &frame,
            &server::resource(&uri, false).await?,
            &host,
            &crate::sandbox(&theme),
            &tools,
        )
        .await;
        Ok::<_, String>(true)
    };
    frame.on_load(move |frame| {
        spawn_local(async move {
            let outcome = show(frame)
                .await
                .map_or_else(|error| json!({ "error": error }), |shown| json!({ "shown": shown }));
            report.set(outcome.to_string());
        });
    });
    view! { <iframe node_ref=frame width=width style="display:block;border:0" /><pre id="report" hidden>{report}</pre> }
}
