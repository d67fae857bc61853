//! Rows, in SQL that SQLite and PostgreSQL share.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use sqlx::{Any, Executor, Transaction};
use tokio::sync::Semaphore;

use super::backend::Backend;
use crate::{StartError, ToolError};

/// The layout of the tables that this release writes.
const FORMAT: i64 = 1;

const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS widget_format (version BIGINT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS widget_objects (
        scope TEXT NOT NULL,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        version BIGINT NOT NULL,
        value TEXT NOT NULL,
        expires_at BIGINT,
        PRIMARY KEY (scope, kind, key)
    );
    CREATE INDEX IF NOT EXISTS widget_objects_expiry ON widget_objects (expires_at)
        WHERE expires_at IS NOT NULL;";

const QUERY_FORMAT: &str = "SELECT MAX(version) FROM widget_format";

/// For a database that has stopped answering without closing its connections.
const QUERY_TIMEOUT: Duration = Duration::from_secs(10);
const SWEEP_INTERVAL: Duration = Duration::from_secs(600);

pub(super) struct Id {
    pub scope: String,
    pub kind: &'static str,
    pub key: String,
}

pub(super) struct Row {
    pub version: i64,
    pub value: String,
    /// For writing only.
    pub lifetime: Option<Duration>,
}

#[derive(Clone)]
pub(crate) struct Database(Arc<Inner>);

struct Inner {
    backend: Backend,
    /// Writers queue here, in order, where a long queue is not mistaken for a lost database.
    writers: Semaphore,
    /// How often a writer has failed to begin.
    failures: AtomicU64,
}

impl Database {
    pub async fn open(location: &str) -> Result<Self, StartError> {
        let backend = Backend::connect(location).map_err(StartError::Database)?;
        let format = tokio::time::timeout(QUERY_TIMEOUT, read_format(&backend)).await;
        match format.unwrap_or(Err(sqlx::Error::PoolTimedOut)) {
            Ok(FORMAT) => {}
            Ok(other) => {
                return Err(StartError::Database(format!(
                    "it has format {other}, and this release reads format {FORMAT}"
                )));
            }
            Err(sqlx::Error::PoolTimedOut) => {
                return Err(StartError::Database("it does not answer".into()));
            }
            Err(error) => return Err(StartError::Database(error.to_string())),
        }
        let writers = Semaphore::new(backend.writing.options().get_max_connections() as usize);
        let database = Arc::new(Inner { backend, writers, failures: AtomicU64::new(0) });
        tokio::spawn(sweep(Arc::downgrade(&database)));
        Ok(Self(database))
    }

    pub async fn close(&self) {
        self.0.backend.reading.close().await;
        self.0.backend.writing.close().await;
    }

    pub async fn ping(&self) -> Result<(), ToolError> {
        self.attempt(self.0.backend.reading.execute(QUERY_FORMAT)).await.map(drop)
    }

    pub(super) async fn get(&self, id: &Id) -> Result<Option<Row>, ToolError> {
        self.attempt(select(&self.0.backend.reading, id)).await
    }

    /// Replaces a row, or removes it, with no other writer in between.
    pub(super) async fn update<R>(
        &self,
        id: &Id,
        change: impl FnOnce(Option<Row>) -> Result<(Option<Row>, R), ToolError>,
    ) -> Result<R, ToolError> {
        let failures = self.0.failures.load(Ordering::Relaxed);
        let _turn = self.0.writers.acquire().await?;
        // Otherwise each in the queue would wait out the same outage in turn.
        if self.0.failures.load(Ordering::Relaxed) != failures {
            return Err(unavailable("a write ahead in the queue could not begin"));
        }
        let locked =
            self.attempt(self.0.backend.lock(&[&id.scope, id.kind, &id.key].concat())).await;
        let mut transaction =
            locked.inspect_err(|_| _ = self.0.failures.fetch_add(1, Ordering::Relaxed))?;
        let (row, returned) = change(self.attempt(select(&mut *transaction, id)).await?)?;
        self.attempt(write(&mut transaction, id, row)).await?;
        self.attempt(transaction.commit()).await.map_err(|error| ToolError {
            message: "The database failed while saving. The change may have been made: check before you try again.".into(),
            ..error
        })?;
        Ok(returned)
    }

    async fn attempt<T>(
        &self,
        query: impl Future<Output = sqlx::Result<T>>,
    ) -> Result<T, ToolError> {
        if self.0.backend.has_lost_its_file() {
            return Err(unavailable("the database file has been moved, replaced or deleted"));
        }
        tokio::time::timeout(QUERY_TIMEOUT, query).await.map_err(unavailable)?.map_err(unavailable)
    }
}

fn unavailable(cause: impl std::fmt::Display) -> ToolError {
    ToolError::logged(cause, "The database is unavailable. Try again soon.")
}

/// Creates the tables only if they are missing, since that takes locks and rights.
async fn read_format(backend: &Backend) -> sqlx::Result<i64> {
    match sqlx::query_scalar(QUERY_FORMAT).fetch_one(&backend.reading).await {
        Err(sqlx::Error::Database(_)) => {}
        read => return read,
    }
    let mut transaction = backend.lock("widget_format").await?;
    transaction.execute(TABLES).await?;
    let first =
        "INSERT INTO widget_format SELECT $1 WHERE NOT EXISTS (SELECT 1 FROM widget_format)";
    sqlx::query(first).bind(FORMAT).execute(&mut *transaction).await?;
    let format = sqlx::query_scalar(QUERY_FORMAT).fetch_one(&mut *transaction).await?;
    transaction.commit().await.map(|()| format)
}

async fn select(from: impl Executor<'_, Database = Any>, id: &Id) -> sqlx::Result<Option<Row>> {
    let query = "SELECT version, value FROM widget_objects
        WHERE scope = $1 AND kind = $2 AND key = $3 AND (expires_at IS NULL OR expires_at > $4)";
    let query = sqlx::query_as(query)
        .bind(&id.scope)
        .bind(id.kind)
        .bind(&id.key)
        .bind(after(Duration::ZERO));
    Ok(query.fetch_optional(from).await?.map(|(version, value)| Row {
        version,
        value,
        lifetime: None,
    }))
}

async fn write(
    transaction: &mut Transaction<'_, Any>,
    id: &Id,
    row: Option<Row>,
) -> sqlx::Result<()> {
    let upsert = "INSERT INTO widget_objects VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (scope, kind, key)
        DO UPDATE SET version = excluded.version, value = excluded.value, expires_at = excluded.expires_at";
    let delete = "DELETE FROM widget_objects WHERE scope = $1 AND kind = $2 AND key = $3";
    let mut query = sqlx::query(if row.is_some() { upsert } else { delete })
        .bind(&id.scope)
        .bind(id.kind)
        .bind(&id.key);
    if let Some(Row { version, value, lifetime }) = row {
        query = query.bind(version).bind(value).bind(lifetime.map(after));
    }
    query.execute(&mut **transaction).await.map(drop)
}

/// Milliseconds since 1970, this long from now.
fn after(span: Duration) -> i64 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    now.saturating_add(span).as_millis().try_into().unwrap_or(i64::MAX)
}

/// Frees the room of expired rows, which reads already ignore.
async fn sweep(database: Weak<Inner>) {
    while let Some(database) = database.upgrade().map(Database) {
        let delete = sqlx::query("DELETE FROM widget_objects WHERE expires_at <= $1")
            .bind(after(Duration::ZERO));
        _ = database.attempt(delete.execute(&database.0.backend.reading)).await;
        drop(database);
        tokio::time::sleep(SWEEP_INTERVAL).await;
    }
}
