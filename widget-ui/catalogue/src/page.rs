use leptos::prelude::*;
use widget_ui::*;

use crate::examples::{ALL, Example};

#[component]
pub fn Catalogue() -> impl IntoView {
    let (dark, rtl) = (
        RwSignal::new(widget_core::use_theme().get_untracked() == widget_core::Theme::Dark),
        RwSignal::new(false),
    );
    let set_root = |name: &str, value: &str| {
        _ = document().document_element().map(|root| root.set_attribute(name, value))
    };
    Effect::watch(
        move || dark.get(),
        move |dark, _, _| {
            set_root("style", if *dark { "color-scheme:dark" } else { "color-scheme:light" })
        },
        false,
    );
    Effect::new(move || set_root("dir", if rtl.get() { "rtl" } else { "ltr" }));

    let group = |examples: &[Example]| {
        view! { <h2 class="group">{examples[0].group}</h2>{examples.iter().map(entry).collect_view()} }
    };
    view! {
        <header class="top">
            <h1>"widget-ui"</h1>
            <Switch label="Dark" value=dark />
            <Switch label="Right to left" value=rtl />
        </header>
        {ALL.chunk_by(|a, b| a.group == b.group).map(group).collect_view()}
    }
}

fn entry(example: &Example) -> impl IntoView + use<> {
    let body = example.source.lines().skip_while(|line| !line.starts_with("pub fn")).skip(1);
    let code = body.filter_map(|line| line.strip_prefix("    ")).collect::<Vec<_>>().join("\n");
    view! {
        <section class="entry" id=example.name>
            <h3>{example.name.replace('_', " ")}</h3>
            <div class="example">{(example.view)()}</div>
            <CodeBlock code />
        </section>
    }
}
