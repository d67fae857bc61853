//! `window.openai`'s widget state: one value that holds private state and model context together.
//!
//! The model reads all of a plain object, so only the three-part form is ever written.

use std::rc::Rc;

use widget_protocol::wire::{member, message::openai::WidgetState};

use crate::{
    Json, Result,
    bridge::Payload,
    browser::JsonCell,
    session::{DEFAULT_TIMEOUT, Session},
};

/// The parts that this view has written. Hosts echo writes late, so for those this is the truth.
#[derive(Default)]
struct Written(JsonCell);

fn written(session: &Session) -> Rc<Written> {
    session.extension(Written::default)
}

pub(crate) fn read(session: &Session) -> WidgetState<Json> {
    WidgetState(held_by_host(session).merged(&written(session).0.get()))
}

fn held_by_host(session: &Session) -> Json {
    let holding =
        |private| WidgetState::new(Some(&Json::NULL), Some(private), Some(&Json::array(&[]))).0;
    let is_part = |key: &String| WidgetState::<Json>::KEYS.contains(&key.as_str());
    match &session.openai_widget_state().unwrap_or(Json::NULL) {
        state if state.is_object() && state.keys().iter().all(is_part) => {
            holding(&Json::NULL).merged(state)
        }
        // Another runtime wrote this, and it is kept out of the model's sight.
        foreign => holding(foreign),
    }
}

/// Changes the given parts, and leaves the others. Where nothing changes, nothing is sent.
pub(crate) async fn write(session: &Session, WidgetState(parts): WidgetState<Json>) -> Result<()> {
    let state = read(session).0.merged(&parts);
    if state.same_as(&read(session).0) {
        return Ok(());
    }
    let written = written(session);
    let before = written.0.get();
    written.0.merge(&parts);
    let after = written.0.get();
    let result = session.call_member(member::SET_WIDGET_STATE, &[state], DEFAULT_TIMEOUT).await;
    if result.is_err() && written.0.get().0 == after.0 {
        written.0.set(before);
    }
    result.map(drop)
}
