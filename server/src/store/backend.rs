//! Where SQLite and PostgreSQL differ: how they connect, and how they lock.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use sqlx::{Any, AnyConnection, AnyPool, Connection, Executor, Transaction, any::AnyPoolOptions};
use url::Url;

use crate::settings::is_loopback;

const CONNECTIONS: u32 = 5;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const LOCK_TIMEOUT: Duration = Duration::from_secs(8);

const SQLITE_READING: &str = "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL";
/// SQLite's own waiting backs off, and a busy instance would starve a waiting one. So we poll.
/// Without a limit, the log would stay as large as the largest transaction ever made.
const SQLITE_WRITING: &str =
    "PRAGMA synchronous = FULL; PRAGMA busy_timeout = 3; PRAGMA journal_size_limit = 8000000";

/// A stricter default level would read from before the lock was granted. The time-outs free the lock
/// of an instance that has frozen, and those who wait for it.
const POSTGRES_BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '8s'; SET LOCAL idle_in_transaction_session_timeout = '5s'";

/// A writer of one object shares the lock that a writer of many takes for itself, so none can deadlock.
const POSTGRES_LOCK_ALL: &str =
    "SELECT 1 FROM pg_advisory_xact_lock(hashtext('widget_objects'), 0)";
const POSTGRES_LOCK_ONE: &str =
    "SELECT 1 FROM (SELECT pg_advisory_xact_lock_shared(hashtext('widget_objects'), 0)
    OFFSET 0) AS first WHERE pg_advisory_xact_lock(hashtextextended($1, 0)) IS NOT NULL";

/// What a writer keeps others from writing. SQLite always locks all.
#[derive(Clone)]
pub(super) enum Lock {
    /// What this name stands for, even if that does not exist yet.
    One(String),
    All,
}

pub(super) struct Backend {
    pub reading: AnyPool,
    pub writing: AnyPool,
    /// SQLite's file, and its identity when opened.
    file: Option<(PathBuf, u64)>,
}

impl Backend {
    pub async fn connect(location: &str) -> Result<Self, String> {
        sqlx::any::install_default_drivers();
        let backend = match location.split_once("://") {
            Some(("postgres" | "postgresql", _)) => {
                let url = Url::parse(location).map_err(|error| error.to_string())?;
                Self::postgres(verified(url).as_str()).map_err(|error| error.to_string())?
            }
            Some(_) => return Err("it must be a file's path or a postgres:// URL".into()),
            None => {
                Self::sqlite(Path::new(location)).map_err(|error| format!("{location}: {error}"))?
            }
        };
        let greeting = tokio::time::timeout(LOCK_TIMEOUT, backend.greet()).await;
        match greeting.map_err(|_| "it does not answer")? {
            Ok(()) => Ok(backend),
            Err(error @ sqlx::Error::Tls(_)) => Err(format!(
                "{error}. Give its authority as sslrootcert=FILE in the URL, or choose another sslmode"
            )),
            Err(error) => Err(error.to_string()),
        }
    }

    /// A pool tries again until its time is up, and then does not say what went wrong.
    async fn greet(&self) -> sqlx::Result<()> {
        let mut connection = AnyConnection::connect_with(&self.reading.connect_options()).await?;
        // Instances that start together take turns to set a new file up.
        while self.is_sqlite()
            && let Err(error) = connection.execute(SQLITE_READING).await
        {
            if !is_busy(&error) {
                return Err(error);
            }
        }
        connection.close().await
    }

    pub fn is_sqlite(&self) -> bool {
        self.file.is_some()
    }

    fn postgres(url: &str) -> sqlx::Result<Self> {
        // A connection that has gone silent would otherwise keep its place in the pool.
        let pool = pool().after_release(|connection, _| {
            Box::pin(async {
                Ok(matches!(
                    tokio::time::timeout(CONNECT_TIMEOUT, connection.ping()).await,
                    Ok(Ok(()))
                ))
            })
        });
        Ok(Self {
            reading: pool.clone().connect_lazy(url)?,
            writing: pool.connect_lazy(url)?,
            file: None,
        })
    }

    fn sqlite(path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        let file = create_file(path)?;
        let url = Url::from_file_path(&file.0).map_err(|()| "it is not a file's path")?;
        let open = |connections, settings: &'static str| {
            let pool = pool().max_connections(connections).test_before_acquire(false);
            // After some failures SQLite ends a transaction by itself, which sqlx does not notice.
            let pool = pool.after_release(move |it, _| {
                Box::pin(async move {
                    Ok(connections > 1 || it.ping().await.is_ok() && !it.is_in_transaction())
                })
            });
            pool.after_connect(move |it, _| {
                Box::pin(async move { it.execute(settings).await.map(drop) })
            })
            .connect_lazy(&url.as_str().replacen("file", "sqlite", 1))
        };
        Ok(Self {
            reading: open(CONNECTIONS, SQLITE_READING)?,
            writing: open(1, SQLITE_WRITING)?,
            file: Some(file),
        })
    }

    pub async fn lock(&self, lock: &Lock) -> sqlx::Result<Transaction<'static, Any>> {
        if !self.is_sqlite() {
            let mut transaction = self.writing.begin_with(POSTGRES_BEGIN).await?;
            let query = match lock {
                Lock::One(name) => sqlx::query(POSTGRES_LOCK_ONE).bind(name),
                Lock::All => sqlx::query(POSTGRES_LOCK_ALL),
            };
            query.execute(&mut *transaction).await?;
            return Ok(transaction);
        }
        let started = Instant::now();
        loop {
            match self.writing.begin_with("BEGIN IMMEDIATE").await {
                Err(error) if is_busy(&error) && started.elapsed() < LOCK_TIMEOUT => {}
                begun => return begun,
            }
        }
    }

    /// SQLite would go on writing to a file that has been deleted.
    pub fn has_lost_its_file(&self) -> bool {
        self.file.as_ref().is_some_and(|(path, opened)| identity(path).ok() != Some(*opened))
    }
}

fn pool() -> AnyPoolOptions {
    AnyPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(CONNECT_TIMEOUT)
}

/// sqlx would take any certificate, or none. Another machine must prove its name, unless told otherwise.
fn verified(mut url: Url) -> Url {
    let given =
        |names: &[&str]| url.query_pairs().filter(|(name, _)| names.contains(&&**name)).last();
    let host = given(&["host", "hostaddr"]).map(|(_, host)| host.into_owned());
    let host = host.or(url.host_str().map(Into::into)).or(std::env::var("PGHOST").ok());
    let is_socket = |host: &str| host.starts_with('/') || host.to_lowercase().starts_with("%2f");
    let is_remote = host.is_some_and(|host| !is_loopback(&host) && !is_socket(&host));
    if is_remote
        && given(&["sslmode", "ssl-mode"]).is_none()
        && std::env::var_os("PGSSLMODE").is_none()
    {
        url.query_pairs_mut().append_pair("sslmode", "verify-full");
    }
    url
}

fn is_busy(error: &sqlx::Error) -> bool {
    const SQLITE_BUSY: u32 = 5;
    sqlite_code(error).is_some_and(|code| code & 0xff == SQLITE_BUSY)
}

/// Whether the database is full or read-only.
pub(super) fn is_unwritable(error: &sqlx::Error) -> bool {
    const SQLITE_READONLY: u32 = 8;
    const SQLITE_FULL: u32 = 13;
    const SQLITE_IOERR_WRITE: u32 = 778;
    const POSTGRES_READ_ONLY_OR_FULL: [&str; 2] = ["25006", "53100"];
    let state = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
    POSTGRES_READ_ONLY_OR_FULL.contains(&&*state)
        || sqlite_code(error).is_some_and(|code| {
            code == SQLITE_IOERR_WRITE || matches!(code & 0xff, SQLITE_READONLY | SQLITE_FULL)
        })
}

/// An extended result code, whose low byte is the primary one.
fn sqlite_code(error: &sqlx::Error) -> Option<u32> {
    let error = error.as_database_error()?.try_downcast_ref::<sqlx::sqlite::SqliteError>()?;
    sqlx::error::DatabaseError::code(error)?.parse().ok()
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
