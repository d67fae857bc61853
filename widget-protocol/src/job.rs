//! Work that goes on after its call has been answered, since hosts wait only a minute for an answer.

use std::marker::PhantomData;

use crate::{Data, Tool, ToolInfo, data};

/// Long work, as it stands. `R` is its result.
#[data]
pub struct Job<R> {
    /// Names this job to get_job and cancel_job.
    pub job: String,
    /// How far it has come.
    pub status: JobStatus,
    /// How much is done.
    pub progress: f64,
    /// What `progress` will reach.
    pub total: Option<f64>,
    /// What it is doing, or why it failed.
    pub message: Option<String>,
    /// What it gave, once it is done.
    pub result: Option<R>,
}

/// Whether a job has ended, and how.
#[data]
#[derive(Copy, Eq)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it")]
pub enum JobStatus {
    Running,
    Done,
    Failed,
    Cancelled,
}

impl<R> Job<R> {
    /// Whether it has yet to end.
    pub fn is_running(&self) -> bool {
        self.status == JobStatus::Running
    }
}

macro_rules! job_tool {
    ($(#[$doc:meta])* $tool:ident = $name:literal, $info:expr) => {
        $(#[$doc])*
        #[data]
        pub struct $tool<R> {
            /// The `job` that an earlier call gave.
            pub job: String,
            #[serde(skip)]
            result: PhantomData<fn() -> R>,
        }

        impl<R> $tool<R> {
            /// The call for the job of this name.
            pub fn new(job: &str) -> Self {
                Self { job: job.into(), result: PhantomData }
            }
        }

        impl<R: Data> Tool for $tool<R> {
            const NAME: &str = $name;
            const INFO: ToolInfo = $info;
            type Output = Job<R>;
            type Hidden = ();
        }
    };
}

job_tool! {
    /// The tool that reads a [`Job`].
    GetJob = "get_job",
    ToolInfo {
        title: Some("Check on a job"),
        read_only: true,
        idempotent: true,
        anonymous: true,
        ..ToolInfo::new("Get a job's progress, and its result once it is done.")
    }
}

job_tool! {
    /// The tool that cancels a [`Job`].
    CancelJob = "cancel_job",
    ToolInfo {
        title: Some("Cancel a job"),
        idempotent: true,
        anonymous: true,
        ..ToolInfo::new("Stop a job that is running.")
    }
}
