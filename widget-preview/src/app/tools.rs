//! Choosing a tool or a saved case, and calling it.

use leptos::{prelude::*, task::spawn_local};
use serde_json::{Value, json};
use widget_ui::{Button, Checkbox, Form, Icon, Input, Row, Variant, icons};

use super::{Session, form::fields};
use crate::{example::example, items, server, text};

#[component]
pub fn Tools(session: Session) -> impl IntoView {
    let Session { state, tools, turn, .. } = session;
    let (wanted, input) = (RwSignal::new(None::<String>), RwSignal::new(Value::Null));
    // Set by a saved case, for the next form to start from.
    let (preset, refill) = (StoredValue::new(None::<Value>), Trigger::new());
    let chosen = Memo::new(move |_| {
        wanted.get().and_then(|name| session.tool(&name)).or_else(|| tools.read().first().cloned())
    });
    let name = Memo::new(move |_| {
        chosen.read().as_ref().map(|tool| text(&tool["name"])).unwrap_or_default()
    });
    let schema = Memo::new(move |_| {
        chosen.read().as_ref().map(|tool| tool["inputSchema"].clone()).unwrap_or_default()
    });

    let tool_button = move |tool: Value| {
        let (own, has_widget) = (text(&tool["name"]), server::widget_uri(&tool).is_some());
        let (shown, clicked) = (own.clone(), own.clone());
        view! {
            <button aria-current=move || (name.get() == own).to_string() on:click=move |_| wanted.set(Some(clicked.clone()))>
                {shown}{has_widget.then(|| view! { <Icon icon=icons::LuAppWindow /> })}
            </button>
        }
    };
    let case_button = move |case: Value| {
        let label = text(&case["name"]);
        let open = move |_| {
            preset.set_value(Some(case["input"].clone()));
            wanted.set(Some(text(&case["tool"])));
            refill.notify();
            spawn_local(session.begin_turn(
                text(&case["tool"]),
                case["input"].clone(),
                Some(case["result"].clone()).filter(Value::is_object),
            ));
        };
        view! { <button on:click=open>{label}<Icon icon=icons::LuPlay /></button> }
    };
    let form = move || {
        let (schema, _, ()) = (schema.get(), name.get(), refill.track());
        let last = turn.get_untracked().and_then(|turn| turn.result).unwrap_or_default();
        input.set(
            preset
                .write_value()
                .take()
                .unwrap_or_else(|| starting_input(&schema, &last["structuredContent"])),
        );
        // A new form must not take over the old one's fields.
        view! { <For each=|| [js_sys::Math::random().to_bits()] key=|key| *key children=move |_| fields(schema.clone(), input) /> }
    };
    let cases = Memo::new(move |_| items(&state.read()["cases"]));
    view! {
        <nav aria-label="Tools">
            <header><h1>"Widget preview"</h1><p class="ui-muted">{move || text(&state.read()["server"])}</p></header>
            <div class="choices">{move || tools.get().into_iter().map(tool_button).collect_view()}</div>
            <Show when=move || chosen.read().is_some() fallback=move || view! { <Button on_press=move || spawn_local(session.list_tools())>"List the tools"</Button> }>
                <h2>{name}</h2>
                <p class="ui-muted">{move || chosen.read().as_ref().map(|tool| text(&tool["description"]))}</p>
                <Form on_submit=move || spawn_local(session.begin_turn(name.get_untracked(), input.get_untracked(), None))>
                    {form}
                    <Row spread=true>
                        <Checkbox label="Stream the input" value=session.settings.streams />
                        <Button submit=true variant=Variant::Primary>"Call"</Button>
                    </Row>
                </Form>
            </Show>
            <Show when=move || state.read()["canSave"] == true>
                <h2>"Saved cases"</h2>
                <div class="choices">{move || cases.get().into_iter().map(case_button).collect_view()}</div>
                <Save session />
            </Show>
        </nav>
    }
}

/// An example, in which a plain field that the last result also had starts with that value.
fn starting_input(schema: &Value, last_result: &Value) -> Value {
    let mut fields = example(schema, schema).as_object().cloned().unwrap_or_default();
    for (name, value) in &mut fields {
        let known = &last_result[name];
        if std::mem::discriminant(known) == std::mem::discriminant(value)
            && !known.is_array()
            && !known.is_object()
        {
            *value = known.clone();
        }
    }
    fields.into()
}

#[component]
fn Save(session: Session) -> impl IntoView {
    let name = RwSignal::new(String::new());
    let finished = move || session.turn.get().filter(|turn| turn.result.is_some());
    let save = move || {
        let Some(turn) = finished() else { return };
        let case = json!({ "name": name.get_untracked(), "tool": turn.tool, "input": turn.input, "result": turn.result });
        spawn_local(async move {
            session
                .error
                .set(server::cli("save", case).await.inspect(|_| name.set(String::new())).err())
        });
    };
    view! {
        <Form on_submit=save attr:id="save">
            <Input label="Save the last call as" value=name required=true />
            <Button submit=true disabled=move || finished().is_none()>"Save"</Button>
        </Form>
    }
}
