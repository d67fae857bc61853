//! An open database: its health, and what its failures mean to a caller.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use sqlx::{AnyPool, Executor};

use super::{
    allowance::Allowance,
    backend::{Backend, Lock, is_unwritable},
    format::{self, FORMAT, QUERY_FORMAT},
    rows::{Id, Indexed, Plan, Row},
    writer::{Queue, Writer},
};
use crate::{Settings, StartError, ToolError};

/// For a database that has stopped answering without closing its connections.
const QUERY_TIMEOUT: Duration = Duration::from_secs(10);

/// A full database may still have room for a small write, and that does not make it well.
const PROBE_BYTES: usize = 256 << 10;

pub(super) const UNWRITABLE: &str =
    "Nothing was saved: the database is full or read-only. Tell the user.";

#[derive(Clone)]
pub(crate) struct Database(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub backend: Backend,
    pub queue: Queue,
    pub allowance: Allowance,
    /// A write has found it full or read-only, and none has shown otherwise since.
    is_unwritable: AtomicBool,
}

impl Database {
    pub async fn open(settings: &Settings) -> Result<Self, StartError> {
        let backend = Backend::connect(&settings.database).await.map_err(StartError::Database)?;
        let failed = |error: sqlx::Error| StartError::Database(error.to_string());
        let found = format::prepare(&backend).await.map_err(failed)?;
        if found != FORMAT {
            let why =
                format!("it has format {found}, and this release reads formats up to {FORMAT}");
            return Err(StartError::Database(why));
        }
        // A database that is read-only says so at its first write.
        let mut trial = backend.lock(&Lock::One(String::new())).await.map_err(failed)?;
        trial.execute("DELETE FROM widget_objects WHERE scope = ''").await.map_err(failed)?;
        trial.commit().await.map_err(failed)?;

        let (queue, allowance) = (Queue::new(&backend), Allowance::new(settings.storage_limit));
        let database = Arc::new(Inner { backend, queue, allowance, is_unwritable: false.into() });
        tokio::spawn(super::sweep::run(Arc::downgrade(&database)));
        Ok(Self(database))
    }

    pub async fn close(&self) {
        self.0.backend.reading.close().await;
        self.0.backend.writing.close().await;
    }

    pub async fn is_healthy(&self) -> bool {
        if self.0.is_unwritable.load(Ordering::Relaxed) {
            let is_well = self.probe().await.is_ok();
            self.0.is_unwritable.store(!is_well, Ordering::Relaxed);
            return is_well;
        }
        self.attempt(self.pool().execute(QUERY_FORMAT)).await.is_ok()
    }

    pub(super) fn pool(&self) -> &AnyPool {
        &self.0.backend.reading
    }

    pub(super) async fn attempt<T>(
        &self,
        query: impl Future<Output = sqlx::Result<T>>,
    ) -> Result<T, ToolError> {
        if self.0.backend.has_lost_its_file() {
            return Err(unavailable("the database file has been moved, replaced or deleted"));
        }
        let outcome = tokio::time::timeout(QUERY_TIMEOUT, query).await.map_err(unavailable)?;
        outcome.map_err(|error| {
            if !is_unwritable(&error) {
                return unavailable(error);
            }
            self.0.is_unwritable.store(true, Ordering::Relaxed);
            ToolError::undone(error, UNWRITABLE)
        })
    }

    /// Writes a row that has already expired.
    async fn probe(&self) -> Result<(), ToolError> {
        let id = Id { scope: "probe".into(), kind: "widget/probe".into(), key: "0".into() };
        let value = hex::encode(rand::random_iter().take(PROBE_BYTES / 2).collect::<Vec<u8>>());
        let row = Row { version: 1, value, expires_at: Some(0), listed: String::new() };
        let upserts = vec![(id, Indexed { row, place: String::new(), facets: Vec::new() })];
        let writer = Writer::begin(self, &Lock::One(String::new())).await?;
        writer.commit(Plan { upserts, ..Plan::default() }).await
    }
}

pub(super) fn unavailable(cause: impl std::fmt::Display) -> ToolError {
    ToolError::undone(cause, "The database is unavailable. Try again soon.")
}
