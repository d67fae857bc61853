//! Long work on the server. The view asks how it stands, since hosts pass on no progress reports.

use std::{marker::PhantomData, time::Duration};

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use widget_protocol::{CancelJob, Data, GetJob, Job, Tool};

use super::{
    Halves, Saved, ServerData, WidgetState, model_context::react, set_if_changed, use_host,
    use_tool_result, use_widget_state,
};
use crate::{Host, host::call_of, ledger::Source};

/// A tool whose output is a [`Job`].
pub trait StartsJob: Tool<Output = Job<Self::Result>> {
    /// What the job gives.
    type Result: Data + PartialEq;
}

impl<T: Tool<Output = Job<R>>, R: Data + PartialEq> StartsJob for T {
    type Result = R;
}

/// Follows the newest job of the tool `T`: the one that opened this widget, or one that the view starts.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let job = use_job::<CountSheep>();
/// view! {
///     <button on:click=move |_| job.start(CountSheep {})>"Count"</button>
///     <progress value=move || job.get().map(|job| job.progress) max=100 />
///     <button on:click=move |_| job.cancel()>"Stop"</button>
///     <p>{move || job.get().and_then(|job| job.result).map(|count| count.value)}</p>
/// };
/// ```
///
/// It goes on following after a remount.
pub fn use_job<T: StartsJob>() -> JobHandle<T> {
    let (opening, own) =
        (T::INFO.widget.map(|_| use_tool_result::<T>()), use_widget_state::<Started<T>>());
    let id = signal(None::<String>);
    let read = move |_: Option<&_>, _: Option<&_>| {
        call_of(&GetJob::<T::Result>::new(&id.0.try_get_untracked()??)).ok()
    };
    let data = ServerData::new(Source::Read, Box::new(read))
        .poll_while(Duration::from_secs(1), Job::is_running);
    react(Box::new(move || {
        let opened = || Some(opening?.read().ready()?.job.clone());
        set_if_changed(id, own.get().job.or_else(opened));
        untrack(|| data.refresh());
    }));
    JobHandle { host: use_host(), id: id.0, own, data, is_starting: signal(false) }
}

/// A handle from [`use_job`]. Its getters are reactive.
pub struct JobHandle<T: StartsJob> {
    host: Host,
    id: ReadSignal<Option<String>>,
    own: Saved<Started<T>>,
    data: ServerData<Job<T::Result>>,
    is_starting: Halves<bool>,
}

impl<T: StartsJob> Clone for JobHandle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: StartsJob> Copy for JobHandle<T> {}

impl<T: StartsJob> JobHandle<T> {
    /// The job as it stands, once the server has said.
    pub fn get(self) -> Option<Job<T::Result>> {
        self.data.data().get().filter(|job| self.id.read().as_ref() == Some(&job.job))
    }

    /// Whether a job is being started, or has yet to be seen to end.
    pub fn is_running(self) -> bool {
        let has_failed = || {
            self.data.is_stale().get()
                || !self.data.is_loading().get() && self.data.data().read().is_none()
        };
        let is_unknown = || self.id.read().is_some() && !has_failed();
        self.is_starting.0.get() || self.get().map_or_else(is_unknown, |job| job.is_running())
    }

    /// Starts a job, unless one is running.
    pub fn start(self, call: T) {
        if untrack(|| self.is_running()) {
            return;
        }
        set_if_changed(self.is_starting, true);
        self.host.spawn(async move {
            let started = self.host.call_tool(&call).await;
            set_if_changed(self.is_starting, false);
            started.map(|job| self.own.set(Started { job: Some(job.job), tool: PhantomData }))
        });
    }

    /// Asks the server to stop the job.
    pub fn cancel(self) {
        if let Some(id) = self.id.get_untracked() {
            self.data.send(CancelJob::new(&id), |_| {});
        }
    }
}

/// The job that the view itself started last.
#[derive(Serialize, Deserialize, Clone)]
#[serde(bound = "")]
struct Started<T> {
    job: Option<String>,
    #[serde(skip)]
    tool: PhantomData<fn() -> T>,
}

impl<T> Default for Started<T> {
    fn default() -> Self {
        Self { job: None, tool: PhantomData }
    }
}

impl<T: Tool> WidgetState for Started<T> {
    const KEY: &'static str = T::NAME;
}
