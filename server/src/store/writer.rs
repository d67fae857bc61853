//! The turn to write.
//!
//! On PostgreSQL each writer has a transaction of its own. SQLite has one writer at a time, and waiting
//! for the disk takes most of its turn. So there, writers who come together share one transaction.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use sqlx::{Any, AnyConnection, Transaction};
use tokio::sync::{Mutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore, oneshot};
use tracing::Instrument;

use super::{
    backend::{Backend, Lock},
    database::{Database, UNWRITABLE, unavailable},
    rows::{self, Plan},
};
use crate::ToolError;

/// Writers wait here, in order, where a long queue is not mistaken for a lost database.
pub(super) struct Queue {
    turns: Turns,
    /// How often a writer has failed to begin.
    failures: AtomicU64,
}

enum Turns {
    Separate(Arc<Semaphore>),
    Shared(Arc<Mutex<Batch>>),
}

impl Queue {
    pub fn new(backend: &Backend) -> Self {
        let connections = backend.writing.options().get_max_connections() as usize;
        let turns = match backend.is_sqlite() {
            true => Turns::Shared(Arc::default()),
            false => Turns::Separate(Semaphore::new(connections).into()),
        };
        Self { turns, failures: 0.into() }
    }
}

/// A transaction, and the writers whose changes are in it.
#[derive(Default)]
struct Batch {
    transaction: Option<Transaction<'static, Any>>,
    waiting: Vec<oneshot::Sender<Result<(), ToolError>>>,
}

impl Batch {
    async fn commit(&mut self, database: &Database) {
        let Some(transaction) = self.transaction.take() else { return };
        // A commit that the disk has refused is the only failed one that has surely not happened.
        let outcome = database.attempt(transaction.commit()).await.map_err(|error| match error.message == UNWRITABLE {
            true => error,
            false => ToolError::coded(
                error.code,
                "The database failed while saving. The change may have been made: check before you try again.",
            ),
        });
        self.end(&outcome);
    }

    fn end(&mut self, outcome: &Result<(), ToolError>) {
        self.transaction = None;
        self.waiting.drain(..).for_each(|writer| _ = writer.send(outcome.clone()));
    }
}

/// Nobody else writes what it has locked. Dropped, it has written nothing.
pub(super) struct Writer {
    database: Database,
    batch: OwnedMutexGuard<Batch>,
    /// Only for a batch of its own.
    connection: Option<OwnedSemaphorePermit>,
}

impl Writer {
    pub async fn begin(database: &Database, lock: &Lock) -> Result<Self, ToolError> {
        let Queue { turns, failures } = &database.0.queue;
        let failures_before = failures.load(Ordering::Relaxed);
        let (batch, connection) = match turns {
            Turns::Shared(batch) => (batch.clone(), None),
            Turns::Separate(free) => (Arc::default(), Some(free.clone().acquire_owned().await?)),
        };
        let mut turn = batch.clone().lock_owned().await;
        if turn.transaction.is_none() {
            // Otherwise each in the queue would wait out the same outage in turn.
            if failures.load(Ordering::Relaxed) != failures_before {
                return Err(unavailable("a write ahead in the queue could not begin"));
            }
            let locked = database.attempt(database.0.backend.lock(lock)).await;
            turn.transaction =
                Some(locked.inspect_err(|_| _ = failures.fetch_add(1, Ordering::Relaxed))?);
            if connection.is_none() {
                // The lock is fair, so all who wait for it now go before the commit.
                let database = database.clone();
                tokio::spawn(async move { batch.lock().await.commit(&database).await });
            }
        }
        Ok(Self { database: database.clone(), batch: turn, connection })
    }

    pub fn connection(&mut self) -> &mut AnyConnection {
        self.batch.transaction.as_mut().expect("a writer's batch is open")
    }

    /// Returns when the plan is on disk.
    pub async fn commit(mut self, plan: Plan) -> Result<(), ToolError> {
        let (done, outcome) = oneshot::channel();
        // On a task of its own, so that a call that is stopped leaves no half of its plan in the batch.
        let apply = async move {
            let database = self.database.clone();
            self.batch.waiting.push(done);
            match database.attempt(rows::apply(self.connection(), plan)).await {
                Ok(()) if self.connection.is_some() => self.batch.commit(&database).await,
                Ok(()) => {}
                failed => self.batch.end(&failed),
            }
        };
        tokio::spawn(apply.in_current_span());
        outcome.await?
    }
}
