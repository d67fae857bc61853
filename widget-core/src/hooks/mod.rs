//! The session as Leptos signals. A hook lasts as long as the component that called it.

mod context;
mod gradual;
mod job;
mod latest_result;
mod lifecycle;
mod locale;
mod model_context;
mod notices;
mod pages;
mod raw;
mod server_data;
mod state;
mod tool_call;
mod tool_result;
mod view_tool;

use std::{any::Any, rc::Rc};

pub use context::*;
pub use gradual::{Gradual, use_gradual};
pub use job::{JobHandle, StartsJob, use_job};
pub use latest_result::{LatestResult, use_latest_result};
use leptos::prelude::*;
pub use lifecycle::*;
pub use locale::*;
pub use model_context::{use_hand_off, use_model_context};
pub use notices::use_notices;
pub use pages::{Pages, use_pages};
pub use raw::*;
use send_wrapper::SendWrapper;
pub use server_data::{ServerData, use_server_data, use_server_read};
pub use state::{Saved, WidgetState, use_widget_state};
pub use tool_call::{CallStatus, ToolCall, use_tool};
pub use tool_result::{use_hidden_data, use_partial_input, use_tool_input, use_tool_result};
pub use view_tool::use_view_tool;

use crate::{
    Host,
    session::{Session, Topic},
};

/// The host, for requests made from event handlers.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let host = use_host();
/// let ask = move |_| host.spawn(host.send_message("Suggest three more tasks."));
/// view! { <button on:click=ask>"More"</button> };
/// ```
///
/// # Panics
///
/// Outside a view given to [`mount`](crate::mount), as every hook does.
#[track_caller]
pub fn use_host() -> Host {
    Host::current().expect("call hooks while building a component inside widget_core::mount")
}

/// Keeps `guard` until the current component is cleaned up.
fn hold(guard: Box<dyn Any>) {
    let guard = SendWrapper::new(guard);
    on_cleanup(move || drop(guard));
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
    let value = signal(read(&session));
    let reads = session.clone();
    let update = move |_: &_| set_if_changed(value, read(&reads));
    hold(Box::new(session.subscribe(topic, Rc::new(update))));
    value.0
}

/// Both halves of a signal. Handles keep the reading one, since each `read_only()` takes memory
/// until its owner goes.
type Halves<T> = (ReadSignal<T>, WriteSignal<T>);

fn set_if_changed<T: PartialEq + Send + Sync + 'static>((read, write): Halves<T>, new: T) {
    if read.try_with_untracked(|old| *old != new) == Some(true) {
        write.set(new);
    }
}

/// The widget's one value of type `T`. `make` runs as if in the root component, so its signals and
/// hooks outlive the component that happened to ask first.
fn shared<T: 'static>(make: impl FnOnce() -> T) -> Rc<T> {
    let host = use_host();
    host.session().extension(|| host.root().with(make))
}
