//! Supervises calls: the loop guard, a task of their own, time-out, cancellation and the log.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use rmcp::model::{CallToolResult, RequestId};
use serde_json::Value;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;
use widget_protocol::wire::{INSTANCE_ID, code};

use crate::{
    Context, ToolError,
    caller::{Caller, digest, secret},
    loop_guard::LoopGuard,
    route::{Outcome, Route},
};

/// A caller's name and session, and a request's id.
type CallKey = (String, String, RequestId);

pub(crate) struct Supervisor {
    pub timeout: Duration,
    /// Every handler that is running, whether or not its client still waits.
    pub tasks: TaskTracker,
    loop_guard: LoopGuard,
    cancellable: Mutex<HashMap<CallKey, CancellationToken>>,
}

impl Supervisor {
    pub fn new(timeout: Duration) -> Self {
        Self {
            timeout,
            tasks: TaskTracker::new(),
            loop_guard: LoopGuard::new(),
            cancellable: Mutex::default(),
        }
    }

    pub async fn call(&self, route: Arc<Route>, arguments: Value, cx: Context) -> Outcome {
        // A conversation's id may be all that guards its state, so the log gets a stand-in.
        let short = |text: &str| digest(text)[..12].to_owned();
        let span = tracing::error_span!(
            "call",
            tool = route.name,
            conversation = cx.conversation().map(short),
            user = cx.user().map(|user| short(&user.id)),
        );
        let started = Instant::now();
        let key = cx.0.id.as_ref().and_then(|id| call_key(&cx.0.caller, id));
        self.cancellable().extend(key.clone().map(|key| (key, cx.0.cancelled.clone())));

        let has_widget = route.info.widget.is_some();
        let guarded = async {
            let ticket = self.loop_guard.admit(&route, &arguments, &cx)?;
            self.loop_guard.review(ticket, self.supervise(route, arguments, cx).await)
        };
        let outcome = guarded.instrument(span.clone()).await;

        key.and_then(|key| self.cancellable().remove(&key));
        let (ms, code) =
            (started.elapsed().as_millis() as u64, outcome.as_ref().err().map(|it| it.code));
        span.in_scope(|| tracing::info!(ms, ok = code.is_none(), code, "ended"));
        // This comes last, so that the id is neither stored for a retry nor compared for a loop.
        outcome.map(|result| if has_widget { with_instance_id(result) } else { result })
    }

    /// Clients before 2026-07-28 cancel by a request of its own, which rmcp ties to a call only
    /// within a session that it stores.
    pub fn cancel(&self, caller: &Caller, request: &RequestId) {
        if let Some(token) =
            call_key(caller, request).and_then(|key| self.cancellable().remove(&key))
        {
            token.cancel();
        }
    }

    async fn supervise(&self, route: Arc<Route>, arguments: Value, cx: Context) -> Outcome {
        let (read_only, call) = (route.info.read_only, cx.0.clone());
        let run = async move {
            #[cfg(feature = "store")]
            if !read_only && let Some(key) = cx.idempotency_key() {
                let input = crate::store::fingerprint(&arguments)?;
                // Boxed, or every call would copy its 4 KB of state into a task.
                return Box::pin(cx.once_per_call(key, input, route.run(arguments, cx.clone())))
                    .await;
            }
            route.run(arguments, cx).await
        };
        let mut task = self.tasks.spawn(run.in_current_span());
        let failure = loop {
            tokio::select! {
                joined = &mut task => return joined.unwrap_or_else(|_| Err(ToolError::internal("the handler panicked"))),
                () = call.progressed.notified(), if !call.cancelled.is_cancelled() => {}
                () = call.cancelled.cancelled(), if read_only => break ToolError::new("The call was cancelled."),
                () = tokio::time::sleep(self.timeout) => break self.timed_out(read_only),
            }
        };
        task.abort();
        Err(failure)
    }

    fn timed_out(&self, read_only: bool) -> ToolError {
        let advice = match read_only {
            true => "Try a smaller request.",
            false => "It may have taken effect: check before you try again.",
        };
        let message = format!(
            "The tool was stopped after {} s without progress. {advice}",
            self.timeout.as_secs()
        );
        ToolError::coded(code::TIMED_OUT, message)
    }

    fn cancellable(&self) -> MutexGuard<'_, HashMap<CallKey, CancellationToken>> {
        self.cancellable.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Adds the secret under which the view that shows this result saves its state.
fn with_instance_id(mut result: CallToolResult) -> CallToolResult {
    result.meta.get_or_insert_default().0.insert(INSTANCE_ID.into(), secret().into());
    result
}

/// Without a session, different clients' request ids would collide.
fn call_key(caller: &Caller, request: &RequestId) -> Option<CallKey> {
    Some((caller.name.clone(), caller.session.clone()?, request.clone()))
}
