use std::{fmt::Debug, time::Duration};

use leptos::{prelude::*, task::spawn_local};
use widget_core::*;

use crate::tools::{Highlight, Note, ReadNote, WriteNote};

impl WidgetState for Note {
    const KEY: &str = "note";
}

/// A button, and an output that shows how its request ended.
fn action<T: Debug, F: Future<Output = T> + 'static>(
    name: &'static str,
    run: impl Fn() -> F + 'static,
) -> AnyView {
    let outcome = RwSignal::new(String::new());
    let click = move |_| {
        let running = run();
        spawn_local(async move { outcome.set(format!("{:?}", running.await)) });
    };
    view! { <button on:click=click>{name}</button> <output id=name>{outcome}</output> }.into_any()
}

fn show<T: Debug + Send + Sync + 'static>(name: &'static str, signal: ReadSignal<T>) -> AnyView {
    view! { <p id=name>{move || format!("{:?}", *signal.read())}</p> }.into_any()
}

#[component]
pub fn Bridge() -> impl IntoView {
    let host = use_host();
    let state = use_widget_state::<Note>();
    let progress = RwSignal::new(None);
    let write = || WriteNote { text: "é 🎲".into() };
    let call = move |timeout| async move {
        let options = CallOptions::default()
            .timeout(Duration::from_millis(timeout))
            .on_progress(move |report| progress.set(Some(report.progress)));
        let reply = host.call_tool_with_options(&write(), options).await?;
        Ok::<_, HostError>((reply.hidden(), reply.output))
    };
    let sample_with_tools = move || async move {
        let asked = Sampling::new("Highlight one.", 50).tool::<Highlight>();
        let completion = host.sample(asked.clone()).await?;
        let uses = completion.tool_uses::<Highlight>()?;
        let outputs: Vec<_> =
            uses.into_iter().map(|(id, it)| (id, Note { text: it.row.to_string() })).collect();
        host.sample(asked.assistant(&completion).tool_results(&outputs)).await.map(|it| it.text())
    };
    let image = || Content::Image { data: "AAAA".into(), mime_type: "image/png".into() };
    let link =
        || Content::ResourceLink { uri: "https://example.com/a.pdf".into(), name: "a.pdf".into() };

    use_view_tool(async |Highlight { row }| match row {
        0 => std::future::pending().await,
        _ => Ok(Note { text: format!("row {row}") }),
    });
    use_teardown(move || async move {
        _ = host.set_model_context(ModelContext::default().text("Closed.")).await
    });

    let results = RwSignal::new(0);
    let result = use_tool_result::<ReadNote>();
    Effect::new(move || *results.write() += u32::from(result.read().ready().is_some()));

    let once_drawn = move || {
        result.read().ready().map(|_| use_raw_request("probe/drawn", |params| async { Ok(params) }))
    };

    vec![
        once_drawn.into_any(),
        show("input", use_tool_input::<ReadNote>()),
        show("draft", use_partial_input::<ReadNote>()),
        show("result", result),
        show("results", results.read_only()),
        show("hidden", use_hidden_data::<ReadNote>()),
        show("state", state.signal()),
        show("theme", use_theme()),
        show("fonts", use_fonts()),
        show("mode", use_display_mode()),
        show("progress", progress.read_only()),
        show("connected", use_connected()),
        show("visible", use_visible()),
        show("can-select", use_supports(Feature::SelectFiles)),
        show("tools-changed", use_list_changes(List::Tools)),
        show("resources-changed", use_list_changes(List::Resources)),
        show("prompts-changed", use_list_changes(List::Prompts)),
        action("call", move || call(60_000)),
        action("call-briefly", move || call(300)),
        action("tools", move || host.list_tools()),
        action("resources", move || host.list_resources()),
        action("templates", move || host.list_resource_templates()),
        action("prompts", move || host.list_prompts()),
        action("read", move || host.read_resource("note://1")),
        action("message", move || host.send_message("Hello")),
        action("message-image", move || host.send_content(vec![image(), link()])),
        action("context", move || {
            host.set_model_context(
                ModelContext::default().text("Hi").content(&image()).data(&write()),
            )
        }),
        action("link", move || host.open_link("https://example.com/")),
        action("download-text", move || host.download("a b/é.csv", "text/csv", "é,🎲")),
        action("download-bytes", move || {
            host.download("a.bin", "application/octet-stream", [0, 200, 255])
        }),
        action("download-link", move || host.download_contents(vec![link()])),
        action("fullscreen", move || host.request_display_mode(DisplayMode::Fullscreen)),
        action("sample", move || async move {
            let sampling = Sampling::new("Hi", 10).system("Be brief.").option("temperature", &0.5);
            host.sample(sampling).await.map(|it| it.text())
        }),
        action("sample-tools", sample_with_tools),
        action("log", move || async move { host.log(LogLevel::Warning, &write()) }),
        action("save", move || async move { state.update(|note| note.text += "x") }),
        action("ping", move || host.ping()),
        action("close", move || host.request_close()),
    ]
}
