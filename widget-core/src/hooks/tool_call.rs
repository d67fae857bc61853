//! Calling a tool from the view.

use std::time::Duration;

use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use widget_protocol::Tool;

use super::{notices::NoticeSlot, use_host};
use crate::{CallOptions, Host, HostError, Progress};

/// Calls the tool `T` on demand, and holds the newest call's outcome.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let roll = use_tool::<RollDice>();
/// view! {
///     <p>{move || roll.value().map(|roll| roll.value)}</p>
///     <button on:click=move |_| roll.dispatch(RollDice { sides: 6 })>"Roll"</button>
/// };
/// ```
///
/// The reply to an older call never replaces a newer call's. The runtime shows a failure until the
/// next call.
pub fn use_tool<T: Tool>() -> ToolCall<T> {
    ToolCall {
        host: use_host(),
        notice: Some(NoticeSlot::new()),
        timeout: None,
        newest: RwSignal::new(Newest { number: 0, status: CallStatus::Idle, abort: None }),
        value: RwSignal::new(None),
    }
}

/// Where the newest call of a [`ToolCall`] stands.
#[derive(Clone, Debug, PartialEq)]
pub enum CallStatus {
    /// There has been no call.
    Idle,
    /// It is running, and this is the last progress that it reported.
    Pending(Option<Progress>),
    /// It gave [`ToolCall::value`].
    Ready,
    /// It failed.
    Failed(HostError),
    /// [`ToolCall::cancel`] ended it.
    Cancelled,
}

struct Newest {
    number: u32,
    status: CallStatus,
    abort: Option<AbortHandle>,
}

/// A handle from [`use_tool`]. Its getters are reactive.
pub struct ToolCall<T: Tool> {
    host: Host,
    notice: Option<NoticeSlot>,
    timeout: Option<Duration>,
    newest: RwSignal<Newest>,
    value: RwSignal<Option<T::Output>>,
}

impl<T: Tool> Clone for ToolCall<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Tool> Copy for ToolCall<T> {}

impl<T: Tool> ToolCall<T> {
    /// Sets how long calls wait for the result or the next progress report. The default is 60 s.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Leaves a failure for the view to show, from [`status`](Self::status).
    #[must_use]
    pub fn without_notice(self) -> Self {
        Self { notice: None, ..self }
    }

    /// Calls the tool. An earlier call runs on, since it may be a write, but its reply is ignored.
    pub fn dispatch(self, input: T) {
        let Self { host, notice, newest, value, .. } = self;
        let Some(number) = newest.try_with_untracked(|newest| newest.number + 1) else { return };
        let report = move |status| report(newest, number, status);
        let mut options = CallOptions::default()
            .on_progress(move |progress| _ = report(CallStatus::Pending(Some(progress))));
        if let Some(timeout) = self.timeout {
            options = options.timeout(timeout);
        }
        let (call, abort) = abortable(async move {
            match host.call_tool_with_options(&input, options).await {
                Ok(reply) if report(CallStatus::Ready) => value.set(Some(reply.output)),
                Err(error) if report(CallStatus::Failed(error.clone())) => {
                    notice.inspect(|it| it.set_error(Some(&error)));
                }
                _ => {}
            }
        });
        notice.inspect(|it| it.set(None));
        newest.set(Newest { number, status: CallStatus::Pending(None), abort: Some(abort) });
        spawn_local(async move { _ = call.await });
    }

    /// Stops waiting for the newest call, and asks the host to cancel it.
    pub fn cancel(self) {
        self.newest.update(|newest| {
            if let (CallStatus::Pending(_), Some(abort)) = (&newest.status, newest.abort.take()) {
                abort.abort();
                newest.status = CallStatus::Cancelled;
            }
        });
    }

    /// The last value that a call gave. It stays while the next call runs, and if that fails.
    pub fn value(self) -> Option<T::Output> {
        self.value.get()
    }

    /// Where the newest call stands.
    pub fn status(self) -> CallStatus {
        self.newest.with(|newest| newest.status.clone())
    }

    /// Whether the newest call is running.
    pub fn is_pending(self) -> bool {
        matches!(self.status(), CallStatus::Pending(_))
    }
}

/// Sets the status of call `number`, and returns true, if it is the newest and still pending.
fn report(newest: RwSignal<Newest>, number: u32, status: CallStatus) -> bool {
    let is_current =
        |it: &Newest| it.number == number && matches!(it.status, CallStatus::Pending(_));
    let is_current = newest.try_with_untracked(is_current) == Some(true);
    if is_current {
        newest.update(|newest| newest.status = status);
    }
    is_current
}
