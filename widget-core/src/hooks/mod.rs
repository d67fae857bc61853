//! The session as Leptos signals. A hook lasts as long as the component that called it.

mod context;
mod notices;
mod tool_call;
mod tool_result;

use std::{any::Any, rc::Rc};

pub use context::*;
use leptos::prelude::*;
pub use notices::use_notices;
pub use tool_call::{CallStatus, ToolCall, use_tool};
pub use tool_result::{ToolState, use_tool_input, use_tool_result};

use crate::{
    Host,
    session::{Session, Topic},
};

/// The host, for requests made from event handlers.
///
/// ```no_run
/// # use {leptos::{prelude::*, task::spawn_local}, widget_core::{doc::*, *}};
/// let host = use_host();
/// let roll = move |_| spawn_local(async move { _ = host.call_tool(&RollDice { sides: 6 }).await });
/// view! { <button on:click=roll>"Roll"</button> };
/// ```
///
/// # Panics
///
/// Outside a view given to [`mount`](crate::mount), as every hook does.
#[track_caller]
pub fn use_host() -> Host {
    use_context().expect("call hooks while building a component inside widget_core::mount")
}

/// Keeps `guard` until the current component is cleaned up.
fn hold(guard: Box<dyn Any>) {
    let guard = StoredValue::new_local(Some(guard));
    // The arena drops its values while it is locked, when a guard must not touch other signals.
    on_cleanup(move || drop(guard.try_update_value(Option::take)));
}

/// Runs `update` now, and whenever `topic` changes.
fn follow(topic: Topic<'static>, update: Rc<dyn Fn(&Session)>) {
    let session = use_host().session();
    update(&session);
    let reads = session.clone();
    hold(Box::new(session.subscribe(topic, Rc::new(move |_| update(&reads)))));
}

/// A signal of what `read` gives, which notifies only when that changes.
fn watch<T: PartialEq + Send + Sync + 'static>(
    topic: Topic<'static>,
    read: impl Fn(&Session) -> T + 'static,
) -> ReadSignal<T> {
    let session = use_host().session();
    let signal = RwSignal::new(read(&session));
    let reads = session.clone();
    let update = move |_: &_| {
        let new = read(&reads);
        if signal.try_with_untracked(|old| *old != new) == Some(true) {
            signal.set(new);
        }
    };
    hold(Box::new(session.subscribe(topic, Rc::new(update))));
    signal.read_only()
}
