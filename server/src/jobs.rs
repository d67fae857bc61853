//! Long work. It runs on the instance that started it, and any instance reads or cancels it by the store.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::{Semaphore, watch};
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;
use widget_protocol::{CancelJob, GetJob, Job, JobStatus, wire::code};

use crate::{
    Context, Reply, StartError, ToolError,
    context::{Call, ProgressAudience},
    reply::to_json,
    route::Route,
    store::{Scope, Stored},
};

/// How often a job stores its progress, and learns whether it has been cancelled.
const BEAT: Duration = Duration::from_secs(1);
/// A job that has been silent this long has died with its server.
const SILENCE: Duration = Duration::from_secs(30);

const MAX_RUNNING: usize = 200;
static RUNNING: Semaphore = Semaphore::const_new(MAX_RUNNING);

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    job: Job<Value>,
    heard_at: SystemTime,
}

impl Stored for Record {
    const KIND: &str = "widget/job";
    const SCOPE: Scope = Scope::Handle;
    const LIFETIME: Option<Duration> = Some(Duration::from_hours(30 * 24));
}

impl Record {
    fn into_job(mut self) -> Job<Value> {
        if self.job.is_running() && self.heard_at.elapsed().is_ok_and(|it| it > SILENCE) {
            self.job.status = JobStatus::Failed;
            self.job.message = Some("The server stopped before the job ended.".into());
        }
        self.job
    }
}

impl Context {
    /// Starts work that outlives this call, on a server made [`with_jobs`](crate::Server::with_jobs).
    ///
    /// Return the job as the tool's output. `work` gets a context of its own, whose
    /// [`progress`](Context::progress) reaches the view. If the job is cancelled, `work` is dropped.
    pub async fn start_job<R, Work>(
        &self,
        work: impl FnOnce(Context) -> Work,
    ) -> Result<Job<R>, ToolError>
    where
        R: Serialize + Send + 'static,
        Work: Future<Output = Result<R, ToolError>> + Send + 'static,
    {
        let busy =
            |_| ToolError::new(format!("{MAX_RUNNING} jobs are running already. Try again later."));
        let place = RUNNING.try_acquire().map_err(busy)?;
        let record = |id: &str| Record { job: running(id), heard_at: SystemTime::now() };
        let id = self.store().create_with(record).await?.job.job;

        let (report, progress) = watch::channel((0.0, None, None));
        let Call { caller, meta, tool, site, .. } = &*self.0;
        let call = Call::new(caller.clone(), meta.clone(), tool, site.clone());
        let headers = self.0.headers.clone();
        let cx = Self(Call { audience: ProgressAudience::Job(report), headers, ..call }.into());
        let work = work(cx.clone());
        let task = tokio::spawn(async move { to_json(&work.await?) }.in_current_span());
        let job = running(&id);
        tokio::spawn(async move {
            follow(&cx, &id, AbortOnDropHandle::new(task), progress).await;
            drop(place);
        });
        Ok(job)
    }
}

fn running<R>(id: &str) -> Job<R> {
    let status = JobStatus::Running;
    Job { job: id.into(), status, progress: 0.0, total: None, message: None, result: None }
}

/// Keeps the record in step with the work, until one of them ends.
async fn follow(
    cx: &Context,
    id: &str,
    mut work: AbortOnDropHandle<Result<Value, ToolError>>,
    progress: watch::Receiver<(f64, Option<f64>, Option<String>)>,
) {
    let mut outcome = None;
    loop {
        match &outcome {
            Some(_) => tokio::time::sleep(BEAT).await,
            None => {
                let panicked = |_| Err(ToolError::internal("the job panicked"));
                outcome = tokio::time::timeout(BEAT, &mut work)
                    .await
                    .ok()
                    .map(|it| it.unwrap_or_else(panicked));
            }
        }
        let (done, total, message) = progress.borrow().clone();
        let report = |record: &mut Option<Record>| {
            let Some(Record { job, heard_at }) = record else { return Ok(false) };
            *heard_at = SystemTime::now();
            job.progress = Some(done).filter(|it| it.is_finite()).unwrap_or_default();
            (job.total, job.message) = (total.filter(|it| it.is_finite()), message);
            // Work that has ended has done so, even if it was cancelled a moment before.
            match outcome.clone() {
                Some(Ok(result)) => (job.status, job.result) = (JobStatus::Done, Some(result)),
                Some(Err(error)) => {
                    (job.status, job.message) = (JobStatus::Failed, Some(error.message))
                }
                None => {}
            }
            Ok(job.is_running())
        };
        match cx.store().update(id, report).await {
            Ok(false) => return cx.0.cancelled.cancel(),
            // The result is what the store will not take.
            Err(error) if error.code == code::REFUSED && matches!(outcome, Some(Ok(_))) => {
                outcome = Some(Err(error))
            }
            Ok(true) | Err(_) => {}
        }
    }
}

pub(crate) fn routes() -> Result<[Route; 2], StartError> {
    Ok([Route::new(get_job, ())?, Route::new(cancel_job, ())?])
}

async fn get_job(call: GetJob<Value>, cx: Context) -> crate::Result<GetJob<Value>> {
    let record: Record = cx.store().get(&call.job).await?.ok_or_else(no_such_job)?;
    Ok(Reply::new(record.into_job()))
}

async fn cancel_job(call: CancelJob<Value>, cx: Context) -> crate::Result<CancelJob<Value>> {
    let cancel = |record: &mut Option<Record>| {
        let record = record.as_mut().ok_or_else(no_such_job)?;
        if record.job.is_running() {
            record.job.status = JobStatus::Cancelled;
        }
        Ok(record.job.clone())
    };
    Ok(Reply::new(cx.store().update(&call.job, cancel).await?))
}

fn no_such_job() -> ToolError {
    ToolError::new("There is no such `job`. Jobs are kept for 30 days.")
}
