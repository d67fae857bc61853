//! The conversation, with the widget in it.

use leptos::{html::Iframe, prelude::*, task::spawn_local};
use serde_json::Value;
use widget_host::{Event, Framed};
use widget_protocol::wire::{MIME_TYPE, widget_name};
use widget_ui::{Alert, Empty, Tone, icons};

use super::Session;
use crate::{items, server, text};

#[component]
pub fn Stage(session: Session) -> impl IntoView {
    let Session { settings, state, turn, .. } = session;
    let uri = Memo::new(move |_| server::widget_uri(&session.tool(&turn.read().as_ref()?.tool)?));
    let has_widget = Memo::new(move |_| uri.read().is_some());
    let errors = move || {
        items(&state.read()["errors"])
            .iter()
            .map(|error| view! { <pre class="build-error" role="alert">{text(error)}</pre> })
            .collect_view()
    };
    let call = move || {
        turn.get().map(
            |turn| view! { <p class="call" class:running=turn.result.is_none()>{turn.tool}</p> },
        )
    };
    let words = move || {
        let result = turn.get().filter(|_| !has_widget.get())?.result?;
        let blocks = items(&result["content"]).into_iter().map(|block| text(&block["text"]));
        Some(
            view! { <pre class="words" class:failed=result["isError"] == true>{blocks.collect::<Vec<_>>().join("\n\n")}</pre> },
        )
    };
    let messages = move || {
        session.log.track();
        let messages = session.host.get().map(|host| host.model().messages).unwrap_or_default();
        messages.into_iter().map(|message| view! { <p class="bubble">{message}</p> }).collect_view()
    };
    view! {
        <div class="stage" class:phone=settings.is_phone data-mode=settings.display_mode>
            <div class="conversation" tabindex="0">
                {errors}
                {move || session.error.get().map(|why| view! { <Alert tone=Tone::Danger>{why}</Alert> })}
                <Show when=move || turn.read().is_none()>
                    <Empty icon=icons::LuMessageSquare title="Call a tool" detail="Its widget appears here, in a simulation of a host." />
                </Show>
                {call}
                <Show when=move || has_widget.get()><Widget session uri /></Show>
                {words}
                {messages}
            </div>
            <p class="composer" aria-hidden="true">"Message"</p>
        </div>
    }
}

/// The page, as far as it matters to a remount. A new stylesheet is swapped in without one.
fn without_styles(resource: &Value) -> (Vec<&str>, &Value) {
    let html = resource["text"].as_str().unwrap_or_default();
    let parts = html
        .split_once("<style id=\"widget-style\">")
        .and_then(|(before, rest)| Some(vec![before, rest.split_once("</style>")?.1]));
    (parts.unwrap_or(vec![html]), &resource["_meta"])
}

#[component]
fn Widget(session: Session, uri: Memo<Option<String>>) -> impl IntoView {
    let Session { settings, state, host, .. } = session;
    let (frame, resource) = (NodeRef::<Iframe>::new(), RwSignal::new(None::<Value>));
    let framed = StoredValue::new_local(None::<Framed>);

    // Whatever changes, the page is read first, so that it is mounted once and as it now is.
    let (reads, must_remount) = (StoredValue::new(0), StoredValue::new(false));
    let read = move || {
        let (Some(uri), may_be_draft) =
            (uri.get_untracked(), settings.allow_wasm.get_untracked() != Some(false))
        else {
            return;
        };
        *reads.write_value() += 1;
        let number = reads.get_value();
        spawn_local(async move {
            let read = server::resource(&uri, may_be_draft).await;
            if reads.try_get_value() != Some(number) {
                return;
            }
            match read {
                Ok(new) if !server::is_widget(&new) => {
                    resource.set(None);
                    session.error.set(Some(format!(
                        "{uri} has the MIME type {}, and hosts show only \"{MIME_TYPE}\".",
                        new["mimeType"]
                    )));
                }
                Ok(new) => {
                    let has_changed = resource.read_untracked().as_ref().map(without_styles)
                        != Some(without_styles(&new));
                    if std::mem::take(&mut *must_remount.write_value()) || has_changed {
                        resource.set(Some(new));
                    }
                }
                Err(why) => session.error.set(Some(format!("Cannot read {uri}: {why}"))),
            }
        });
    };
    let page_revision = Memo::new(move |_| state.read()["pageRevision"].clone());
    Effect::watch(move || (page_revision.get(), uri.get()), move |_, _, _| read(), false);
    let causes = move || {
        (
            host.track(),
            session.remount.track(),
            settings.allow_wasm.get(),
            settings.scripts_only.get(),
            settings.faults().count(),
        )
    };
    let remount = move |_: &_, _: Option<&_>, _| {
        // The widget on show belongs to the last host.
        framed.set_value(None);
        must_remount.set_value(true);
        read();
    };
    Effect::watch(causes, remount, true);
    Effect::watch(move || settings.profile.get(), move |_, _, _| session.change_host(), false);

    Effect::new(move || {
        let (Some(frame), Some(resource), Some(host)) =
            (frame.get(), &*resource.read(), host.get_untracked())
        else {
            return;
        };
        untrack(|| {
            for (fault, is_on) in settings.faults() {
                host.mend(fault);
                _ = is_on.then(|| host.clone().with(fault));
            }
            framed.set_value(Some(host.open_in_frame(
                &frame,
                resource,
                &settings.sandbox(resource["draft"] == true),
            )));
        });
    });

    let context = Memo::new(move |_| settings.context());
    let tell = move |context: &Value, _: Option<&Value>, _| {
        let (host, context) = (host.get_untracked(), context.clone());
        spawn_local(async move {
            _ = futures::future::OptionFuture::from(host.as_ref().map(|it| it.set_context(context)))
                .await
        });
    };
    Effect::watch(move || context.get(), tell, false);

    let (height, is_hidden) = (RwSignal::new(None), RwSignal::new(false));
    let css = Memo::new(move |_| {
        state.read()["styles"][widget_name(&uri.get()?)?].as_str().map(String::from)
    });
    let loads = Memo::new(move |_| {
        session.log.read().iter().rfind(|(_, it)| *it == Event::Loaded).map(|(number, _)| *number)
    });
    Effect::new(move || {
        loads.track();
        css.get().map(|css| framed.read_value().as_ref().map(|framed| framed.restyle(&css)));
    });
    Effect::new(move || {
        session.log.track();
        let Some(host) = host.get_untracked() else { return };
        height.set(host.height());
        is_hidden.set(host.hides_frame());
        if host.display_mode().as_str() != settings.display_mode.get_untracked()
            && settings.profile.get_untracked() != widget_host::Profile::Minimal
        {
            settings.display_mode.set(host.display_mode().as_str());
        }
    });
    let note = move || match resource.read().as_ref().is_some_and(|it| it["draft"] == true) {
        true => {
            "A quick build, which runs only as wasm. Choose Wasm forbidden for the page as it ships."
        }
        false => "",
    };
    view! {
        <div class="widget" class:bordered=move || resource.read().as_ref().is_some_and(|it| it["_meta"]["ui"]["prefersBorder"] != false)
            hidden=move || resource.read().is_none()>
            <iframe title="Widget" node_ref=frame class:unmet=is_hidden style:--height=move || format!("{}px", height.get().unwrap_or(150.0)) />
        </div>
        <p class="note">{note}</p>
        <p class="note late" hidden=move || !is_hidden.get()>
            "The widget has not finished its handshake. Hosts keep it hidden, and send it no result, until it has."
        </p>
    }
}
