//! The input and result of the tool call that opened the widget.

use std::{cell::Cell, rc::Rc};

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use wasm_bindgen_futures::spawn_local;
use widget_protocol::Tool;

use super::{follow, notices::NoticeSlot, use_host};
use crate::{
    CallOptions, HostError, Json, Notice,
    host::no_data,
    session::{Outcome, Session, Topic},
};

/// After this long, a missing result is more likely lost than slow.
const LONG_WAIT_MS: u32 = 15_000;

/// Where the tool call that opened the widget stands.
#[derive(Clone, Debug, PartialEq)]
pub enum ToolState<T> {
    /// Nothing has come yet.
    Pending,
    /// It is here.
    Ready(T),
    /// The tool failed, or what came does not fit `T`.
    Failed(HostError),
    /// The user or the host cancelled the call, perhaps with a reason.
    Cancelled(Option<String>),
}

impl<T> ToolState<T> {
    /// The value, if it is here.
    pub fn ready(&self) -> Option<&T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    /// The error, if it failed.
    pub fn error(&self) -> Option<&HostError> {
        if let Self::Failed(error) = self { Some(error) } else { None }
    }

    /// Whether nothing has come yet.
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Pending)
    }
}

impl ToolState<Json> {
    pub(super) fn decode<T: widget_protocol::Data>(self) -> ToolState<T> {
        match self {
            Self::Pending => ToolState::Pending,
            Self::Ready(json) => json.decode().map_or_else(ToolState::Failed, ToolState::Ready),
            Self::Failed(error) => ToolState::Failed(error),
            Self::Cancelled(reason) => ToolState::Cancelled(reason),
        }
    }
}

/// The result of the call of `T` that opened this widget.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let shown = use_tool_result::<RollDice>();
/// view! { <p>{move || shown.read().ready().map(|roll| roll.value)}</p> };
/// ```
///
/// The runtime shows a failure, a cancellation or a result that does not fit, so a view need only
/// draw what is ready. Where a host passes on no data, a read-only tool is called again for it.
pub fn use_tool_result<T: Tool>() -> ReadSignal<ToolState<T::Output>> {
    let state = RwSignal::new(ToolState::Pending);
    follow_result::<T>(move |result| _ = state.try_set(result));
    state.read_only()
}

/// The arguments of the call of `T` that opened this widget.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let input = use_tool_input::<RollDice>();
/// view! { <p>{move || input.read().ready().map(|it| format!("Rolling a d{}", it.sides))}</p> };
/// ```
///
/// Some hosts send no input, and it stays pending: do not make showing the result depend on it.
pub fn use_tool_input<T: Tool>() -> ReadSignal<ToolState<T>> {
    let state = RwSignal::new(ToolState::Pending);
    let notice = NoticeSlot::new();
    let update = Rc::new(move |session: &Session| {
        let run = session.tool.borrow();
        let has_result = matches!(run.outcome, Outcome::Data(_));
        let input = match (run.input.clone(), run.outcome.clone()) {
            (Some(input), _) => ToolState::Ready(input),
            (None, Outcome::Failed(error)) => ToolState::Failed(error),
            (None, Outcome::Cancelled(reason)) => ToolState::Cancelled(reason),
            (None, _) => ToolState::Pending,
        };
        let may_be_echo = run.doubts_input();
        drop(run);
        let input = match input.decode::<T>() {
            ToolState::Failed(_) if may_be_echo => ToolState::Pending,
            input => input,
        };
        // Input that does not fit is no reason for alarm once there is a result to show.
        notice.set_error(input.error().filter(|_| !has_result));
        state.set(input);
    });
    follow(Topic::Input, update.clone());
    follow(Topic::Outcome, update);
    state.read_only()
}

/// The arguments as far as the model has written them, and then the whole of them.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*, widget_protocol::data};
/// #[data]
/// struct Draft {
///     title: Option<String>,
/// }
///
/// let draft = use_partial_input::<Draft>();
/// view! { <h1>{move || draft.get().and_then(|draft| draft.title)}</h1> };
/// ```
///
/// Make the fields of `P` optional: a draft that does not fit is skipped. Drafts are for showing,
/// never for acting on. Hosts that do not stream give only the whole input.
pub fn use_partial_input<P: DeserializeOwned + Send + Sync + 'static>() -> ReadSignal<Option<P>> {
    let draft = RwSignal::new(None);
    let update = move |session: &Session| {
        let run = session.tool.borrow();
        let is_streaming = run.doubts_input() && run.partial_input.is_some();
        let newest = run.input.as_ref().filter(|_| !is_streaming).or(run.partial_input.as_ref());
        if let Some(Ok(input)) = newest.map(Json::decode) {
            draft.set(Some(input));
        }
    };
    follow(Topic::PartialInput, Rc::new(update));
    draft.read_only()
}

/// The part of the opening result that is for the widget alone: `T`'s `hidden` type.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let hidden = use_hidden_data::<ShowCount>();
/// view! { <p>{move || hidden.get().map(|it| it.history.len())}</p> };
/// ```
///
/// Hosts drop or replace it, so it may stay `None`. The runtime never passes it to the model.
pub fn use_hidden_data<T: Tool>() -> ReadSignal<Option<T::Hidden>> {
    let hidden = RwSignal::new(None);
    let update = move |session: &Session| {
        hidden.set(session.tool.borrow().hidden.as_ref().and_then(|meta| meta.decode().ok()));
    };
    follow(Topic::Hidden, Rc::new(update));
    hidden.read_only()
}

/// Gives `set` each state of the opening call's result, and tells the user of any that is wrong.
pub(super) fn follow_result<T: Tool>(set: impl Fn(ToolState<T::Output>) + 'static) {
    let (host, notice) = (use_host(), NoticeSlot::new());
    let decode = move |result: ToolState<Json>| {
        let result = result.decode::<T::Output>();
        if matches!(result, ToolState::Failed(HostError::Undecodable(_)))
            && host.session().disown_result()
        {
            return;
        }
        notice.set_error(result.error());
        set(result);
    };
    follow_untyped(T::INFO.read_only.then_some(T::NAME), notice, Rc::new(decode));
}

fn follow_untyped(
    read_only_tool: Option<&'static str>,
    notice: NoticeSlot,
    set: Rc<dyn Fn(ToolState<Json>)>,
) {
    let host = use_host();
    hint_at_long_wait(notice);
    follow(
        Topic::Outcome,
        Rc::new(move |session| {
            let outcome = session.tool.borrow().outcome.clone();
            let input = session.tool.borrow().input.clone();
            match (outcome, read_only_tool.zip(input)) {
                (Outcome::Pending, _) => {}
                (Outcome::Data(data), _) => set(ToolState::Ready(data)),
                (Outcome::Failed(error), _) => set(ToolState::Failed(error)),
                (Outcome::Cancelled(reason), _) => set(ToolState::Cancelled(reason)),
                (Outcome::NoData, None) => set(ToolState::Failed(no_data())),
                (Outcome::NoData, Some((name, input))) => {
                    let set = Rc::downgrade(&set);
                    spawn_local(async move {
                        let again =
                            host.call_untyped(name, Ok(input), CallOptions::default()).await;
                        // The data may have come by the other route in the meantime.
                        let is_wanted =
                            matches!(host.session().tool.borrow().outcome, Outcome::NoData);
                        if let (true, Some(set)) = (is_wanted, set.upgrade()) {
                            set(again.map_or_else(ToolState::Failed, |(data, _)| {
                                ToolState::Ready(data)
                            }));
                        }
                    });
                }
            }
        }),
    );
}

/// The wait starts over whenever more input comes, since the call is then still alive.
fn hint_at_long_wait(notice: NoticeSlot) {
    let timer = Cell::new(None);
    let restart = Rc::new(move |session: &Session| {
        let hint = Notice::hint("Still waiting for the result. If none comes, ask again.");
        let is_pending = matches!(session.tool.borrow().outcome, Outcome::Pending);
        timer.set(is_pending.then(|| Timeout::new(LONG_WAIT_MS, move || notice.set(Some(hint)))));
    });
    follow(Topic::PartialInput, restart.clone());
    follow(Topic::Outcome, restart);
}
