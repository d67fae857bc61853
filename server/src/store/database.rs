//! Rows in SQLite or PostgreSQL. The two differ only in how they connect and how they lock.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use sqlx::{Any, AnyPool, Executor, Transaction, any::AnyPoolOptions};
use tokio::sync::Semaphore;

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

const SQLITE_SETTINGS: &str =
    "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";

const CONNECTIONS: u32 = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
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
    pool: AnyPool,
    /// SQLite's file, and its identity when opened.
    file: Option<(PathBuf, u64)>,
    /// Writers queue here, in order, where a long queue is not mistaken for a lost database.
    writers: Semaphore,
}

impl Database {
    pub async fn open(location: &str) -> Result<Self, StartError> {
        let database = Self::connect(location).map_err(StartError::Database)?;
        // SQLite does not wait for another instance that is setting up the same file.
        let mut format = database.create_tables().await;
        for _ in 0..20 {
            if database.0.file.is_some()
                && matches!(&format, Err(it) if it.to_string().contains("locked"))
            {
                tokio::time::sleep(Duration::from_millis(100)).await;
                format = database.create_tables().await;
            }
        }
        match format {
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
        tokio::spawn(sweep(Arc::downgrade(&database.0)));
        Ok(database)
    }

    fn connect(location: &str) -> Result<Self, String> {
        sqlx::any::install_default_drivers();
        let pool =
            AnyPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(CONNECT_TIMEOUT);
        let (pool, file, writers) = match location.split_once("://") {
            Some(("postgres" | "postgresql", _)) => {
                (pool.connect_lazy(location), None, CONNECTIONS - 2)
            }
            Some(_) => return Err("it must be a file's path or a postgres:// URL".into()),
            None => {
                let file = create_file(Path::new(location))
                    .map_err(|error| format!("{location}: {error}"))?;
                let url = url::Url::from_file_path(&file.0)
                    .map_err(|()| format!("{location} is not a path"))?;
                let pool = pool.test_before_acquire(false).after_connect(|it, _| {
                    Box::pin(async move { it.execute(SQLITE_SETTINGS).await.map(drop) })
                });
                (pool.connect_lazy(&url.as_str().replacen("file", "sqlite", 1)), Some(file), 1)
            }
        };
        let (pool, writers) =
            (pool.map_err(|error| error.to_string())?, Semaphore::new(writers as usize));
        Ok(Self(Arc::new(Inner { pool, file, writers })))
    }

    /// Gives the format that the database has. One of another format is left untouched.
    async fn create_tables(&self) -> sqlx::Result<i64> {
        let mut transaction = self.lock("widget_format").await?;
        transaction.execute(TABLES).await?;
        let first =
            "INSERT INTO widget_format SELECT $1 WHERE NOT EXISTS (SELECT 1 FROM widget_format)";
        sqlx::query(first).bind(FORMAT).execute(&mut *transaction).await?;
        let format = sqlx::query_scalar("SELECT MAX(version) FROM widget_format")
            .fetch_one(&mut *transaction)
            .await?;
        if format == FORMAT {
            transaction.commit().await?;
        }
        Ok(format)
    }

    pub async fn close(&self) {
        self.0.pool.close().await;
    }

    pub async fn ping(&self) -> Result<(), ToolError> {
        self.attempt(self.0.pool.execute("SELECT version FROM widget_format")).await.map(drop)
    }

    pub(super) async fn get(&self, id: &Id) -> Result<Option<Row>, ToolError> {
        self.attempt(select(&self.0.pool, id)).await
    }

    /// Replaces a row, or removes it, with no other writer in between.
    pub(super) async fn update<R>(
        &self,
        id: &Id,
        change: impl FnOnce(Option<Row>) -> Result<(Option<Row>, R), ToolError>,
    ) -> Result<R, ToolError> {
        let _turn = self.0.writers.acquire().await?;
        let mut transaction =
            self.attempt(self.lock(&[&id.scope, id.kind, &id.key].concat())).await?;
        let (row, returned) = change(self.attempt(select(&mut *transaction, id)).await?)?;
        self.attempt(write(&mut transaction, id, row)).await?;
        self.attempt(transaction.commit()).await.map_err(|error| ToolError {
            message: "The database failed while saving. The change may have been made: check before you try again.".into(),
            ..error
        })?;
        Ok(returned)
    }

    /// A transaction that alone may write what `name` stands for, even if that does not exist yet.
    async fn lock(&self, name: &str) -> sqlx::Result<Transaction<'static, Any>> {
        if self.0.file.is_some() {
            return self.0.pool.begin_with("BEGIN IMMEDIATE").await;
        }
        // A stricter default level would read from before the lock was granted.
        let mut transaction =
            self.0.pool.begin_with("BEGIN ISOLATION LEVEL READ COMMITTED").await?;
        let lock = "SELECT 1 FROM pg_advisory_xact_lock(hashtextextended($1, 0))";
        sqlx::query(lock).bind(name).execute(&mut *transaction).await?;
        Ok(transaction)
    }

    async fn attempt<T>(
        &self,
        query: impl Future<Output = sqlx::Result<T>>,
    ) -> Result<T, ToolError> {
        let unavailable = |cause: &dyn std::fmt::Display| {
            ToolError::logged(cause, "The database is unavailable. Try again soon.")
        };
        // SQLite would go on writing to a file that has been deleted.
        if let Some((path, opened)) = &self.0.file
            && identity(path).ok() != Some(*opened)
        {
            return Err(unavailable(&"the database file has been moved, replaced or deleted"));
        }
        let answered = tokio::time::timeout(QUERY_TIMEOUT, query).await;
        answered.map_err(|late| unavailable(&late))?.map_err(|error| unavailable(&error))
    }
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
        _ = database.attempt(delete.execute(&database.0.pool)).await;
        drop(database);
        tokio::time::sleep(SWEEP_INTERVAL).await;
    }
}

/// Readable by this user alone. An existing file is not opened: closing it would drop SQLite's locks.
fn create_file(path: &Path) -> std::io::Result<(PathBuf, u64)> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok((std::path::absolute(path)?, identity(path)?)),
    }
}

fn identity(path: &Path) -> std::io::Result<u64> {
    #[cfg(unix)]
    return fs::metadata(path).map(|file| std::os::unix::fs::MetadataExt::ino(&file));
    // Elsewhere an open file cannot be replaced.
    #[cfg(not(unix))]
    fs::metadata(path).map(|_| 0)
}
