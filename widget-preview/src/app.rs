//! The page.

use leptos::{html::Iframe, prelude::*, task::spawn_local};
use serde_json::{Value, json};
use widget_host::{Profile, TestHost};
use widget_protocol::wire::method;

use crate::mcp;

const DEFAULT_SERVER: &str = "http://127.0.0.1:3001/mcp";

/// A finished tool call.
#[derive(Clone)]
struct Turn {
    input: Value,
    result: Value,
    /// The tool's widget, as `resources/read` gave it.
    resource: Option<Value>,
}

#[component]
pub fn Preview() -> impl IntoView {
    let tools = RwSignal::new(Vec::<Value>::new());
    let chosen = RwSignal::new(Value::Null);
    let arguments = RwSignal::new(String::new());
    let allow_wasm = RwSignal::new(true);
    let turn = RwSignal::new(None::<Turn>);
    let error = RwSignal::new(None::<String>);

    let choose = move |tool: Value| {
        let last = turn.get_untracked().map(|turn| turn.result["structuredContent"].clone());
        arguments
            .set(format!("{:#}", mcp::example(&tool["inputSchema"], &last.unwrap_or_default())));
        chosen.set(tool);
    };
    spawn_local(async move {
        match mcp::request(&server(), method::LIST_TOOLS, json!({})).await {
            Ok(list) => {
                tools.set(list["tools"].as_array().cloned().unwrap_or_default());
                choose(list["tools"][0].clone());
            }
            Err(why) => error.set(Some(why)),
        }
    });
    let call = move |_| {
        spawn_local(async move {
            let called = call_tool(&chosen.get_untracked(), &arguments.get_untracked()).await;
            error.set(called.as_ref().err().cloned());
            turn.set(called.ok());
        });
    };
    let tool_button = move |tool: Value| {
        let (name, this) = (text(&tool["name"]), tool.clone());
        let is_chosen = move || (*chosen.read() == this).to_string();
        view! { <button aria-pressed=is_chosen on:click=move |_| choose(tool.clone())>{name}</button> }
    };

    view! {
        <main>
            <h1>"Widget preview"</h1>
            <p class="quiet">{server()}" in a simulated host"</p>
            <nav>{move || tools.get().into_iter().map(tool_button).collect_view()}</nav>
            <p>{move || text(&chosen.read()["description"])}</p>
            <textarea aria-label="Arguments" rows="8" spellcheck="false" bind:value=arguments />
            <p class="actions">
                <button class="primary" on:click=call>"Call"</button>
                <label><input type="checkbox" bind:checked=allow_wasm />" Allow WebAssembly"</label>
            </p>
            {move || error.get().map(|why| view! { <p role="alert">{why}</p> })}
            {move || turn.get().map(|turn| view! { <Outcome turn allow_wasm=allow_wasm.get() /> })}
        </main>
    }
}

#[component]
fn Outcome(turn: Turn, allow_wasm: bool) -> impl IntoView {
    let Turn { input, result, resource } = turn;
    let blocks = result["content"].as_array().into_iter().flatten();
    let words = blocks.map(|block| text(&block["text"])).collect::<Vec<_>>().join("\n\n");

    let widget = resource.map(|resource| {
        let frame = NodeRef::<Iframe>::new();
        let framed = StoredValue::new_local(None);
        frame.on_load(move |frame| {
            let is_dark = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
            let theme = if is_dark.is_some_and(|it| it.matches()) { "dark" } else { "light" };
            let host = TestHost::new(Profile::Strict).with_context(json!({ "theme": theme }));
            host.forward_calls(|params| async {
                mcp::request(&server(), method::CALL_TOOL, params).await
            });
            framed.set_value(Some(host.open_in_frame(
                &frame,
                &resource,
                (input, result),
                allow_wasm,
            )));
        });
        view! { <iframe title="Widget" node_ref=frame /> }
    });
    view! { {widget}<h2>"The result as text"</h2><pre>{words}</pre> }
}

async fn call_tool(tool: &Value, arguments: &str) -> Result<Turn, String> {
    let input: Value = serde_json::from_str(arguments)
        .map_err(|why| format!("The arguments are not JSON: {why}"))?;
    let params = json!({ "name": tool["name"], "arguments": input });
    let result = mcp::request(&server(), method::CALL_TOOL, params).await?;
    let resource = match tool["_meta"]["ui"]["resourceUri"].as_str() {
        Some(uri) => {
            let read =
                mcp::request(&server(), method::READ_RESOURCE, json!({ "uri": uri })).await?;
            Some(read["contents"][0].clone())
        }
        None => None,
    };
    Ok(Turn { input, result, resource })
}

/// The page's `?server=`.
fn server() -> String {
    let query =
        web_sys::UrlSearchParams::new_with_str(&window().location().search().unwrap_or_default());
    query.ok().and_then(|query| query.get("server")).unwrap_or(DEFAULT_SERVER.into())
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
