//! `window.openai`'s widget state: one value that holds private state and model context together.
//!
//! The model reads all of a plain object, so only the three-part form is ever written.

use std::{cell::RefCell, rc::Rc};

use widget_protocol::wire::member;

use crate::{
    Json, Result,
    bridge::Payload,
    session::{DEFAULT_TIMEOUT, Session},
};

pub(crate) const PRIVATE: &str = "privateContent";
const PARTS: [&str; 3] = ["modelContent", PRIVATE, "imageIds"];

/// The parts that this view has written. Hosts echo writes late, so for those this is the truth.
struct Written(RefCell<Json>);

fn written(session: &Session) -> Rc<Written> {
    session.extension(|| Written(Json::empty().into()))
}

pub(crate) fn read(session: &Session) -> Json {
    held_by_host(session).merged(&written(session).0.borrow())
}

fn held_by_host(session: &Session) -> Json {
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
    let state = read(session).merged(parts);
    if state.same_as(&read(session)) {
        return Ok(());
    }
    let written = written(session);
    let before = written.0.replace_with(|known| known.merged(parts));
    let after = written.0.borrow().clone();
    let result = session.call_member(member::SET_WIDGET_STATE, &[state], DEFAULT_TIMEOUT).await;
    if result.is_err() && written.0.borrow().0 == after.0 {
        written.0.replace(before);
    }
    result.map(drop)
}
