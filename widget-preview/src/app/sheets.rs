//! The host's own dialogs: its file library, its modal and its payment sheet.

use std::sync::{Arc, Mutex};

use futures::channel::oneshot;
use leptos::{
    html::{Dialog, Iframe},
    prelude::*,
    task::spawn_local,
};
use serde_json::{Value, json};
use widget_host::TestHost;
use widget_protocol::{
    money::decimal,
    wire::{code, member},
};
use widget_ui::{Button, Form, Input, Row, Variant};

use super::Session;
use crate::{items, server, text};

const SAMPLE: &str = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='600' height='400'>\
    <path d='M0 0h600v400H0' fill='%23bde'/><path d='M0 400 200 120l100 160 100-100 200 220' fill='%23487'/></svg>";

/// A request that waits on the user.
#[derive(Clone)]
pub struct Sheet {
    member: &'static str,
    params: Value,
    answer: Arc<Mutex<Option<oneshot::Sender<Value>>>>,
}

/// Gives `host` its dialogs, and a library that keeps what is uploaded.
pub fn offer(session: Session, host: &TestHost) {
    // Dropping the sheet cancels it.
    let ask = move |member, params| {
        let (answer, answered) = oneshot::channel();
        session.sheet.set(Some(Sheet {
            member,
            params,
            answer: Arc::new(Mutex::new(Some(answer))),
        }));
        async { answered.await.or(Err((code::REFUSED, "The user cancelled".to_owned()))) }
    };
    thread_local! {
        static FILES: std::cell::RefCell<Vec<Value>> = vec![json!({ "fileId": "file_0", "fileName": "sample.png", "mimeType": "image/png", "url": SAMPLE })].into();
    }
    host.on(member::UPLOAD_FILE, |file| {
        FILES.with_borrow_mut(|files| {
            let (id, url) = (format!("file_{}", files.len()), text(&file["url"]));
            let mime_type = url.trim_start_matches("data:").split([';', ',']).next();
            files.push(json!({ "fileId": id, "fileName": file["name"], "mimeType": mime_type, "url": url }));
            json!({ "fileId": id })
        })
    });
    host.on_fallible(member::GET_FILE_DOWNLOAD_URL, |params| {
        let url = FILES.with_borrow(|files| {
            files.iter().find(|it| it["fileId"] == params["fileId"]).map(|it| it["url"].clone())
        });
        url.map(|url| json!({ "downloadUrl": url }))
            .ok_or((code::INVALID_PARAMS, "There is no such file".into()))
    });
    host.on_async(member::SELECT_FILES, move |_| {
        let picked = ask(member::SELECT_FILES, FILES.with_borrow(|files| json!(files)));
        async { Ok(picked.await.unwrap_or(json!([]))) }
    });
    host.on(member::REQUEST_MODAL, move |params| {
        drop(ask(member::REQUEST_MODAL, params));
        Value::Null
    });
    host.on_async(member::REQUEST_CHECKOUT, move |checkout| async move {
        let token = ask(member::REQUEST_CHECKOUT, checkout.clone()).await?;
        session
            .host
            .get_untracked()
            .ok_or((code::REFUSED, String::new()))?
            .complete_checkout(&checkout, &text(&token))
            .await
    });
}

#[component]
pub fn Sheets(session: Session) -> impl IntoView {
    let node = NodeRef::<Dialog>::new();
    Effect::new(move || match (node.get(), session.sheet.read().is_some()) {
        (Some(dialog), true) => drop(dialog.show_modal()),
        (dialog, _) => dialog.iter().for_each(|it| it.close()),
    });
    let content = move || {
        let Sheet { member, params, answer } = session.sheet.get()?;
        // Only the signal holds the sender, so that closing the dialog drops it.
        let answer = Arc::downgrade(&answer);
        let end = Callback::new(move |value| {
            _ = answer
                .upgrade()
                .and_then(|it| it.lock().ok()?.take())
                .map(|answer| answer.send(value));
            session.sheet.set(None);
        });
        let (title, body) = match member {
            member::SELECT_FILES => ("Simulated file library", library(&params, end)),
            member::REQUEST_CHECKOUT => ("Simulated payment sheet", payment(&params, end)),
            _ => ("Simulated modal", modal(session, params)),
        };
        Some(
            view! { <Row spread=true><h2 id="sheet-title">{title}</h2><Button on_press=move || session.sheet.set(None)>"Close"</Button></Row>{body} },
        )
    };
    view! { <dialog class="sheet" aria-labelledby="sheet-title" node_ref=node on:cancel=move |_: leptos::ev::Event| session.sheet.set(None)>{content}</dialog> }
}

fn library(files: &Value, end: Callback<Value>) -> AnyView {
    let file = |file: Value| {
        let picked = json!([{ "fileId": file["fileId"], "fileName": file["fileName"], "mimeType": file["mimeType"] }]);
        view! { <Button on_press=move || end.run(picked.clone())>{text(&file["fileName"])}</Button> }
    };
    items(files).into_iter().map(file).collect_view().into_any()
}

fn payment(checkout: &Value, end: Callback<Value>) -> AnyView {
    let (currency, token) = (text(&checkout["currency"]), RwSignal::new("test_token".to_owned()));
    let total = |total: Value| {
        let (words, amount) = (
            text(&total["display_text"]),
            format!(
                "{} {currency}",
                decimal(total["amount"].as_i64().unwrap_or_default(), &currency)
            ),
        );
        view! { <Row spread=true><span>{words}</span><span>{amount}</span></Row> }
    };
    view! {
        {items(&checkout["totals"]).into_iter().map(total).collect_view()}
        <Form on_submit=move || end.run(token.get_untracked().into())>
            <Input label="Payment token" hint="Sent to the server's complete_checkout." value=token />
            <Button submit=true variant=Variant::Primary>"Pay"</Button>
        </Form>
    }
    .into_any()
}

/// A second copy of the widget, or the one that `template` names. It gets the parameters and no result.
fn modal(session: Session, request: Value) -> AnyView {
    let (frame, framed) = (NodeRef::<Iframe>::new(), StoredValue::new_local(None));
    let own = untrack(|| {
        session.turn.get().and_then(|turn| server::widget_uri(&session.tool(&turn.tool)?))
    });
    let uri = request["template"].as_str().map(String::from).or(own).unwrap_or_default();
    let host = session
        .new_host()
        .with_context(json!({ "openai/view": { "mode": "modal", "params": request["params"] } }));
    host.on(member::REQUEST_CLOSE, move |_| {
        session.sheet.set(None);
        Value::Null
    });
    host.observe(move |event| {
        _ = event.height().and_then(|height| {
            Some(frame.try_get_untracked()??.set_attribute("height", &height.to_string()))
        });
        session.record(event);
    });
    frame.on_load(move |frame| {
        spawn_local(async move {
            match server::resource(&uri, session.settings.allow_wasm.get_untracked() != Some(false))
                .await
            {
                Ok(resource) => {
                    let sandbox = untrack(|| session.settings.sandbox(resource["draft"] == true));
                    framed.try_set_value(Some(host.open_in_frame(&frame, &resource, &sandbox)));
                }
                Err(why) => session.error.set(Some(format!("Cannot read {uri}: {why}"))),
            }
        });
    });
    view! { <iframe title="Modal widget" node_ref=frame /> }.into_any()
}
