//! Hearing methods that have no typed form yet.

use std::rc::Rc;

use widget_protocol::wire::code;

use super::{hold, use_host};
use crate::{Json, bridge::Payload, session::Topic};

/// Hears a notification's parameters.
///
/// ```no_run
/// # use widget_core::*;
/// use_raw_notification("vendor/notifications/woke", |params| leptos::logging::log!("{params:?}"));
/// ```
pub fn use_raw_notification(method: &'static str, hear: impl Fn(&Json) + 'static) {
    hold(Box::new(use_host().session().subscribe(Topic::Notification(method), Rc::new(hear))));
}

/// Answers a request of the host's with an object, or refuses it with a message.
///
/// ```no_run
/// # use widget_core::*;
/// use_raw_request("vendor/echo", |params| async { Ok(params) });
/// ```
pub fn use_raw_request<F>(method: &'static str, answer: impl Fn(Json) -> F + 'static)
where
    F: Future<Output = Result<Json, String>> + 'static,
{
    let host = use_host();
    let serve = move |request: &Json| {
        let [id, params] = &request.items()[..] else { return };
        let (id, answer) = (id.clone(), answer(params.clone()));
        wasm_bindgen_futures::spawn_local(async move {
            let answer = answer.await;
            host.session()
                .respond(&id, answer.as_ref().cloned().map_err(|why| (code::REFUSED, &**why)));
        });
    };
    hold(Box::new(host.session().subscribe(Topic::Request(method), Rc::new(serve))));
}
