//! The checks of `cargo widget check`, which opens this page and reads `#report`.

mod diagnose;
mod finding;
mod metadata;
mod opening;
mod scenario;
pub mod watch;

use leptos::{html::Iframe, prelude::*, task::spawn_local};
use serde_json::{Value, json};
use web_sys::HtmlIFrameElement;
use widget_host::{Look, Sandbox, TestHost};

use self::{
    finding::{Finding, error},
    opening::{Opening, Source},
    scenario::{SCENARIOS, Scenario},
    watch::Seen,
};
use crate::{items, server, text};

#[component]
pub fn Check() -> impl IntoView {
    let (frame, progress, report) =
        (NodeRef::<Iframe>::new(), RwSignal::new(String::new()), RwSignal::new(String::new()));
    frame.on_load(move |frame| {
        spawn_local(async move {
            report.set(
                check_all(&frame, progress)
                    .await
                    .unwrap_or_else(|error| json!({ "error": error }))
                    .to_string(),
            );
        });
    });
    view! { <iframe node_ref=frame width="640" /><p id="progress">{progress}</p><pre id="report">{report}</pre> }
}

async fn check_all(frame: &HtmlIFrameElement, progress: RwSignal<String>) -> Result<Value, String> {
    let (state, tools) = (server::cli("state", json!({})).await?, server::tools().await?);
    let (mut findings, mut openings) = (Vec::new(), Vec::<(String, Opening)>::new());
    for tool in &tools {
        let name = text(&tool["name"]);
        findings.extend(metadata::of_tool(tool).iter().map(|it| it.to_json(&name)));
        let Some(uri) = server::widget_uri(tool) else { continue };
        let opening = Opening::of(tool, &items(&state["cases"])).await;
        findings.extend(metadata::of_result(&opening.result).iter().map(|it| it.to_json(&name)));
        // Of the tools that share a widget, the one with the best data opens it.
        match openings.iter_mut().find(|(other, _)| *other == uri) {
            Some((_, best)) if opening.source < best.source => *best = opening,
            Some(_) => {}
            None => openings.push((uri, opening)),
        }
    }
    let mut widgets = Vec::new();
    for (uri, opening) in openings {
        progress.set(uri.clone());
        let found = check_widget(frame, &uri, &opening, &tools).await;
        findings.extend(found.iter().map(|it| it.to_json(&uri)));
        widgets.push(json!({ "uri": uri, "tool": opening.tool, "data": opening.source.as_str() }));
    }
    if widgets.is_empty() {
        let none = error(
            "no-widgets",
            "No tool names a widget.",
            "Set `_meta.ui.resourceUri` on the tool whose result the widget shows.",
        );
        findings.push(none.to_json("tools/list"));
    }
    Ok(json!({ "widgets": widgets, "findings": findings }))
}

async fn check_widget(
    frame: &HtmlIFrameElement,
    uri: &str,
    opening: &Opening,
    tools: &[Value],
) -> Vec<Finding> {
    let resource = match server::resource(uri, false).await {
        Ok(resource) => resource,
        Err(why) => {
            let cause = format!("A tool names it, and reading it fails: {why}");
            return vec![error(
                "missing-resource",
                cause,
                "Register the page under exactly this URI.",
            )];
        }
    };
    // A lone page comes with no list of tools.
    let knows_tools = tools.iter().all(|tool| tool["_meta"]["widget/lonePage"] != true);
    let mut findings = metadata::of_resource(uri, &resource);
    let (mut with_result, mut may_be_the_data) = (Look::default(), false);
    for (index, scenario) in SCENARIOS.iter().enumerate() {
        let seen = open(frame, &resource, opening, scenario, tools).await;
        let breakdown =
            diagnose::breakdown(&seen, scenario).map(|it| weigh(it, &seen, opening, scenario));
        let mut flaws = diagnose::flaws(&seen, scenario);
        flaws.retain(|it| it.code != "refused-call" || knows_tools);
        // The other hosts would only show the same. A failed tool, though, needs no made-up data.
        let ends_here = may_be_the_data
            || seen.grows_without_end()
            || index == 0 && breakdown.as_ref().is_some_and(|it| it.is_error);
        may_be_the_data = index == 0 && breakdown.is_some();
        for mut found in breakdown.into_iter().chain(flaws) {
            found.is_error &= index < 2;
            add(&mut findings, found, scenario);
        }
        if ends_here {
            break;
        }
        if index == 0 {
            with_result = seen.look;
        } else if scenario.fails
            && opening.source != Source::MadeUp
            && let Some(found) = diagnose::misreading(&with_result, &seen.look)
        {
            add(&mut findings, found, &SCENARIOS[0]);
        }
    }
    findings
}

async fn open(
    frame: &HtmlIFrameElement,
    resource: &Value,
    opening: &Opening,
    scenario: &Scenario,
    tools: &[Value],
) -> Seen {
    let result = if scenario.fails {
        widget_host::failure(diagnose::FAILURE)
    } else {
        opening.result.clone()
    };
    let host = TestHost::new(scenario.profile).with_call(Some(opening.input.clone()), Some(result));
    let host = scenario.fault.into_iter().fold(host, TestHost::with);
    let Scenario { allow_wasm, scripts_only, .. } = *scenario;
    let sandbox = Sandbox { allow_wasm, scripts_only, ..crate::sandbox("light") };
    watch::watch(frame, resource, &host, &sandbox, tools).await
}

/// Lowers a breakdown to a warning where the widget may not be to blame, or is still of use.
fn weigh(mut found: Finding, seen: &Seen, opening: &Opening, scenario: &Scenario) -> Finding {
    if scenario.fails {
        // A page that throws here but is not blank is no worse than one that says nothing.
        found.is_error =
            found.code != "script-error" || seen.is_blank() || diagnose::has_stopped(seen);
    } else if opening.source == Source::MadeUp
        && seen.is_connected
        && ["blank", "script-error"].contains(&found.code)
    {
        found.is_error = false;
        found.cause +=
            " The result was made up, which may be why: save a case to check it with real data.";
    }
    found
}

/// A finding that several hosts share is listed once.
fn add(findings: &mut Vec<Finding>, found: Finding, scenario: &Scenario) {
    let known = findings.iter().position(|it| (it.code, &it.cause) == (found.code, &found.cause));
    let position = known.unwrap_or_else(|| {
        findings.push(found);
        findings.len() - 1
    });
    let seen_in = &mut findings[position].seen_in;
    seen_in.extend((!seen_in.contains(&scenario.name)).then_some(scenario.name));
}
