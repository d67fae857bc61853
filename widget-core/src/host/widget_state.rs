//! `window.openai`'s widget state: one value that holds private state and model context together.
//!
//! The model reads all of a plain object, so only the three-part form is ever written.

use std::cell::RefCell;

use widget_protocol::wire::member;

use crate::{
    Json, Result,
    bridge::Payload,
    session::{DEFAULT_TIMEOUT, Session},
};

pub(crate) const PRIVATE: &str = "privateContent";
const PARTS: [&str; 3] = ["modelContent", PRIVATE, "imageIds"];

/// What was last written. Hosts echo writes late, so after the first this is the truth.
#[derive(Default)]
struct Written(RefCell<Option<Json>>);

pub(crate) fn read(session: &Session) -> Json {
    if let Some(written) = session.extension(Written::default).0.borrow().clone() {
        return written;
    }
    let [model, private, images] = PARTS;
    let empty =
        Json::object(&[(model, &Json::NULL), (private, &Json::NULL), (images, &Json::array(&[]))]);
    match session.context.borrow().get("openai/widgetState") {
        Some(state)
            if state.is_object()
                && state.keys().iter().all(|key| PARTS.contains(&key.as_str())) =>
        {
            empty.merged(&state)
        }
        // Another runtime wrote this, and it is kept out of the model's sight.
        foreign => empty.with(private, &foreign.unwrap_or(Json::NULL)),
    }
}

/// Changes the given parts, and leaves the others. Where nothing changes, nothing is sent.
pub(crate) async fn write(session: &Session, parts: &Json) -> Result<()> {
    let (written, before) = (session.extension(Written::default), read(session));
    let state = before.merged(parts);
    if state.same_as(&before) {
        return Ok(());
    }
    written.0.replace(Some(state.clone()));
    let arguments = [state.clone()];
    let result = session.call_member(member::SET_WIDGET_STATE, &arguments, DEFAULT_TIMEOUT).await;
    if result.is_err() && read(session).0 == state.0 {
        written.0.replace(Some(before));
    }
    result.map(drop)
}
