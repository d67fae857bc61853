//! The input and result of the tool call that opened the widget.

use std::{cell::Cell, rc::Rc};

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use widget_protocol::Tool;

use super::{follow, notices::NoticeSlot, use_host};
use crate::{
    HostError, Json, Notice, ToolState,
    browser::timer,
    ledger::Expected,
    session::{Session, Topic, hidden_part},
};

/// After this long, a missing result is more likely lost than slow.
const LONG_WAIT_MS: f64 = 15_000.0;

impl ToolState<Json> {
    fn decode<T: widget_protocol::Data>(self) -> ToolState<T> {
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
    let ((state, set_state), notice) = (signal(ToolState::Pending), NoticeSlot::new());
    expect::<T>();
    let update = move |session: &Session| {
        let result = session.result().decode::<T::Output>();
        notice.set_error(result.error());
        set_state.set(result);
    };
    follow(Topic::Result, Rc::new(update));
    state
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
        let result = session.result();
        let has_result = result.ready().is_some();
        let input = match (session.input(), result) {
            (Some(input), _) => ToolState::Ready(input),
            // These say something of the result, and nothing of the input.
            (None, ToolState::Ready(_) | ToolState::Failed(HostError::Undecodable(_))) => {
                ToolState::Pending
            }
            (None, ended) => ended,
        };
        let input = input.decode::<T>();
        // Input that does not fit is no reason for alarm once there is a result to show.
        notice.set_error(input.error().filter(|_| !has_result));
        state.set(input);
    });
    follow(Topic::Input, update.clone());
    follow(Topic::Result, update);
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
        if let Some(Ok(input)) = session.partial_input().as_ref().map(Json::decode) {
            draft.set(Some(input));
        }
    };
    follow(Topic::Input, Rc::new(update));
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
        hidden.set(session.meta().and_then(|meta| hidden_part(meta)?.decode().ok()));
    };
    follow(Topic::Hidden, Rc::new(update));
    hidden.read_only()
}

/// Says that the view waits for a result of `T`.
pub(super) fn expect<T: Tool>() {
    if !T::INFO.read_only {
        // Nothing else may use the name, by which the bundler knows that the view has this tool.
        std::hint::black_box(T::NAME);
    }
    let fits = |data: &Json| data.decode::<T::Output>().is_ok();
    expect_untyped(Expected { fits, read_only: T::INFO.read_only.then_some(T::NAME) });
}

fn expect_untyped(tool: Expected<Json>) {
    use_host().session().tell(|ledger, now| ledger.expect(tool, now));
    // The wait starts over whenever more input comes, since the call is then still alive.
    let (timer, notice) = (Cell::new(None), NoticeSlot::new());
    let restart = Rc::new(move |session: &Session| {
        let hint = Notice::hint("Still waiting for the result. If none comes, ask again.");
        let wait = || timer::after(LONG_WAIT_MS, Box::new(move || notice.set(Some(hint))));
        timer.set(session.result().is_pending().then(wait));
        notice.set(None);
    });
    follow(Topic::Input, restart.clone());
    follow(Topic::Result, restart);
}
