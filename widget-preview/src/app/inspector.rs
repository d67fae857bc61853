//! What goes on behind the widget.

use leptos::prelude::*;
use serde_json::{Value, json};
use widget_host::{Event, ModelView};
use widget_ui::{Tabs, choice};

use super::Session;
use crate::text;

/// Longer JSON is cut here, to keep the page quick.
const MAX_SHOWN_CHARS: usize = 20_000;

#[component]
pub fn Inspector(session: Session) -> impl IntoView {
    let tab = RwSignal::new("Model");
    let host = move || {
        session.log.track();
        session.host.get()
    };
    let problems = move || session.log.read().iter().filter(|(_, event)| is_problem(event)).count();
    let log_label =
        move || if problems() > 0 { format!("Log ({} !)", problems()) } else { "Log".into() };
    let panel = move || {
        match tab.get() {
        "Model" => view! { {move || model(host().map(|host| host.model()).unwrap_or_default())} }.into_any(),
        "State" => {
            let state = move || block("Saved for this widget, and kept from the model", &host().map(|host| host.saved_state()).unwrap_or_default());
            view! { {state} }.into_any()
        }
        _ => view! { <div class="log"><For each=move || session.log.get() key=|(number, event)| (*number, summary(event)) children=|(_, event)| entry(event) /></div> }.into_any(),
    }
    };
    view! {
        <aside aria-label="Inspector">
            <Tabs label="Inspector" value=tab options=vec![choice("Model", "What the model sees"), choice("State", "State"), choice("Log", log_label)]>{panel}</Tabs>
        </aside>
    }
}

/// Content that is all text, as the model reads it.
fn words(content: &Value) -> Option<String> {
    let blocks = content.as_array().filter(|blocks| !blocks.is_empty())?;
    let words = blocks.iter().map(|it| it["text"].as_str().filter(|_| it["type"] == "text"));
    Some(words.collect::<Option<Vec<_>>>()?.join("\n\n"))
}

fn pretty(value: &Value) -> String {
    let whole = words(value).unwrap_or_else(|| format!("{value:#}"));
    whole
        .char_indices()
        .nth(MAX_SHOWN_CHARS)
        .map_or(whole.clone(), |(end, _)| format!("{}\n…", &whole[..end]))
}

fn block(title: &str, value: &Value) -> impl IntoView + use<> {
    let size = if value.is_null() { 0 } else { value.to_string().len() };
    view! { <h2>{title.to_owned()}<span class="ui-muted">{size}" bytes"</span></h2><pre>{pretty(value)}</pre> }
}

fn model(model: ModelView) -> impl IntoView {
    let parts = [
        ("The result's content", model.result[0].clone()),
        ("The result's structuredContent", model.result[1].clone()),
        ("Messages from the widget", json!(model.messages)),
        ("Context from the widget", model.context),
        ("Shared widget state", model.widget_state),
        ("Sampling", json!(model.sampling)),
    ];
    let is_empty = |value: &Value| {
        value.is_null() || *value == json!([]) || *value == json!({ "modelContent": null })
    };
    let parts: Vec<_> = parts.into_iter().filter(|(_, value)| !is_empty(value)).collect();
    let bytes: usize = parts.iter().map(|(_, value)| value.to_string().len()).sum();
    view! {
        <p id="model-size">{format!("{bytes} bytes in all, or very roughly {} tokens.", bytes.div_ceil(4))}</p>
        {parts.iter().map(|(title, value)| block(title, value)).collect_view()}
    }
}

fn is_problem(event: &Event) -> bool {
    match event {
        Event::Violation { blocked, .. } => !widget_host::may_be_probe(blocked),
        other => matches!(other, Event::Error(_) | Event::Unloaded(_)),
    }
}

fn summary(event: &Event) -> String {
    let name = |message: &Value| match (
        message["method"].as_str(),
        message["error"]["message"].as_str(),
    ) {
        (Some(method), _) => format!("{method} {}", text(&message["params"]["name"])),
        (None, Some(error)) => format!("error {}: {error}", message["id"]),
        (None, None) => format!("reply {}", message["id"]),
    };
    match event {
        Event::FromView(message) => format!("↑ {}", name(message)),
        Event::ToView(message) => format!("↓ {}", name(message)),
        Event::Member(member, _) => format!("↑ openai.{member}"),
        Event::Violation { directive, blocked } => format!("CSP: {directive} blocked {blocked}"),
        Event::Unloaded(url) => format!("{url} did not load"),
        Event::Error(message) => message.clone(),
        _ => "The page loaded".into(),
    }
}

fn entry(event: Event) -> AnyView {
    let (line, is_problem, is_open) = (summary(&event), is_problem(&event), RwSignal::new(false));
    match event {
        Event::FromView(value) | Event::ToView(value) | Event::Member(_, value) => {
            let detail = move || is_open.get().then(|| view! { <pre>{pretty(&value)}</pre> });
            view! { <details on:toggle=move |_| is_open.set(true)><summary>{line}</summary>{detail}</details> }.into_any()
        }
        _ => view! { <p class:failed=is_problem>{line}</p> }.into_any(),
    }
}
