//! The checks of `cargo widget check`, which opens this page and reads `#report`.

mod diagnose;
mod finding;
mod metadata;
pub mod watch;

use leptos::{html::Iframe, prelude::*, task::spawn_local};
use serde_json::{Value, json};
use web_sys::HtmlIFrameElement;
use widget_host::{Fault, Profile, Sandbox, TestHost};

use self::finding::{Finding, error};
use crate::{example::example, items, server, text};

/// A simulated host.
#[derive(Clone, Copy)]
pub struct Scenario {
    name: &'static str,
    profile: Profile,
    fault: Option<Fault>,
    /// The tool fails.
    fails: bool,
    allow_wasm: bool,
    scripts_only: bool,
    /// What to do about a widget that is blank here.
    advice: &'static str,
}

const STANDARD: Scenario = Scenario {
    name: "a standard host",
    profile: Profile::Strict,
    fault: None,
    fails: false,
    allow_wasm: false,
    scripts_only: false,
    advice: "Draw the data of `ui/notifications/tool-result`, and listen for it before connecting.",
};

/// The first two are what the standard promises. Only some hosts are like the rest.
const SCENARIOS: [Scenario; 10] = {
    const LENIENT: Scenario = Scenario { allow_wasm: true, ..STANDARD };
    const fn with(name: &'static str, fault: Fault, advice: &'static str) -> Scenario {
        Scenario { name, fault: Some(fault), advice, ..LENIENT }
    }
    [
        STANDARD,
        Scenario { name: "a standard host, with a failed tool", fails: true, ..STANDARD },
        Scenario { name: "a host like ChatGPT", profile: Profile::ChatGpt, ..LENIENT },
        Scenario {
            name: "a host with only window.openai",
            profile: Profile::OpenAiOnly,
            advice: "Also read `window.openai.toolOutput`.",
            ..LENIENT
        },
        Scenario {
            name: "a host that gives no context",
            profile: Profile::Minimal,
            advice: "Treat each field of `hostContext` as optional.",
            ..LENIENT
        },
        Scenario {
            name: "a host that allows only scripts",
            scripts_only: true,
            advice: "Work without storage and cookies.",
            ..LENIENT
        },
        with("a host that listens late", Fault::ListensLate, STANDARD.advice),
        with(
            "a host that sends no input",
            Fault::NoInput,
            "Draw the result without waiting for the input.",
        ),
        with(
            "a host that drops _meta",
            Fault::DropsMeta,
            "Draw the result without its `_meta`, and fetch that data by a tool.",
        ),
        with(
            "a host that passes on only content",
            Fault::ContentOnly,
            "Mirror the data as JSON in a text block, and fall back to that.",
        ),
    ]
};

impl Scenario {
    fn needs_handshake(&self) -> bool {
        self.profile != Profile::OpenAiOnly
    }

    fn listens_late(&self) -> bool {
        self.fault == Some(Fault::ListensLate)
    }
}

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
    let (mut findings, mut widgets) = (Vec::new(), Vec::<Value>::new());
    for tool in &tools {
        let name = text(&tool["name"]);
        findings.extend(metadata::of_tool(tool).iter().map(|it| it.to_json(&name)));
        let Some(uri) =
            server::widget_uri(tool).filter(|uri| widgets.iter().all(|it| it["uri"] != *uri))
        else {
            continue;
        };
        progress.set(uri.clone());
        let opening = Opening::of(tool, &items(&state["cases"])).await;
        findings.extend(metadata::of_result(&opening.result).iter().map(|it| it.to_json(&name)));
        findings.extend(
            check_widget(frame, &uri, &opening, &tools).await.iter().map(|it| it.to_json(&uri)),
        );
        widgets.push(json!({ "uri": uri, "tool": name, "data": opening.source }));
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

/// The tool call that a widget is opened with.
struct Opening {
    input: Value,
    result: Value,
    source: &'static str,
}

const MADE_UP: &str = "made up";

impl Opening {
    /// A saved case, or else a real call if that can change nothing, or else data made up from the schema.
    async fn of(tool: &Value, cases: &[Value]) -> Self {
        let (name, schema) = (text(&tool["name"]), &tool["inputSchema"]);
        let case = cases
            .iter()
            .find(|it| it["tool"] == name && it["result"]["isError"] != true)
            .unwrap_or(&Value::Null);
        let input = if case.is_null() { example(schema, schema) } else { case["input"].clone() };
        let input = if input.is_object() { input } else { json!({}) };
        if !case["result"].is_null() {
            return Self { input, result: case["result"].clone(), source: "a saved case" };
        }
        if tool["annotations"]["readOnlyHint"] == true
            && let Some(result) =
                server::call(&name, &input).await.ok().filter(|it| it["isError"] != true)
        {
            return Self { input, result, source: "the server" };
        }
        let data = Some(example(&tool["outputSchema"], &tool["outputSchema"]))
            .filter(Value::is_object)
            .unwrap_or(json!({}));
        let result = json!({ "content": [{ "type": "text", "text": data.to_string() }], "structuredContent": data });
        Self { input, result, source: MADE_UP }
    }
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
    for (index, scenario) in SCENARIOS.iter().enumerate() {
        let result = if scenario.fails {
            widget_host::failure(diagnose::FAILURE)
        } else {
            opening.result.clone()
        };
        let host =
            TestHost::new(scenario.profile).with_call(Some(opening.input.clone()), Some(result));
        let host = scenario.fault.into_iter().fold(host, TestHost::with);
        let sandbox = Sandbox {
            allow_wasm: scenario.allow_wasm,
            scripts_only: scenario.scripts_only,
            ..crate::sandbox("light")
        };
        let seen = watch::watch(frame, &resource, &host, &sandbox, tools).await;

        let mut breakdown = diagnose::breakdown(&seen, scenario);
        let ends_here = index == 0 && breakdown.is_some() || seen.grows_without_end();
        if let Some(found) = &mut breakdown {
            let may_be_the_data = opening.source == MADE_UP
                && !scenario.fails
                && seen.is_connected
                && ["blank", "script-error"].contains(&found.code);
            // After a failure, a page that throws but is not blank is no worse than one that says nothing.
            found.is_error = !(may_be_the_data
                || scenario.fails && found.code == "script-error" && !seen.is_blank());
            found.cause += if may_be_the_data {
                " The result was made up, which may be why: save a case to check it with real data."
            } else {
                ""
            };
        }
        let flaws = diagnose::flaws(&seen, scenario)
            .into_iter()
            .filter(|it| knows_tools || it.code != "refused-call");
        for mut found in breakdown.into_iter().chain(flaws) {
            found.is_error &= index < 2;
            let position = findings
                .iter()
                .position(|it| (it.code, &it.cause) == (found.code, &found.cause))
                .unwrap_or_else(|| {
                    findings.push(found);
                    findings.len() - 1
                });
            let seen_in = &mut findings[position].seen_in;
            seen_in.extend((!seen_in.contains(&scenario.name)).then_some(scenario.name));
        }
        // The other hosts would only show the same.
        if ends_here {
            break;
        }
    }
    findings
}
