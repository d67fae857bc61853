//! Where SQLite and PostgreSQL differ: how they connect, and how they lock.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use sqlx::{Any, AnyPool, Connection, Executor, Transaction, any::AnyPoolOptions};

const CONNECTIONS: u32 = 5;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const LOCK_TIMEOUT: Duration = Duration::from_secs(8);

const SQLITE_READING: &str = "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL";
/// SQLite's own waiting backs off, and a busy instance would starve a waiting one. So we poll.
const SQLITE_WRITING: &str = "PRAGMA synchronous = FULL; PRAGMA busy_timeout = 3";

/// A stricter default level would read from before the lock was granted. The time-outs free the lock
/// of an instance that has frozen, and those who wait for it.
const POSTGRES_BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '8s'; SET LOCAL idle_in_transaction_session_timeout = '5s'";

pub(super) struct Backend {
    pub reading: AnyPool,
    pub writing: AnyPool,
    /// SQLite's file, and its identity when opened.
    file: Option<(PathBuf, u64)>,
}

impl Backend {
    pub fn connect(location: &str) -> Result<Self, String> {
        sqlx::any::install_default_drivers();
        match location.split_once("://") {
            Some(("postgres" | "postgresql", _)) => {
                Self::postgres(location).map_err(|it| it.to_string())
            }
            Some(_) => Err("it must be a file's path or a postgres:// URL".into()),
            None => {
                Self::sqlite(Path::new(location)).map_err(|error| format!("{location}: {error}"))
            }
        }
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
        let url = url::Url::from_file_path(&file.0).map_err(|()| "it is not a file's path")?;
        let open = |connections, settings: &'static str| {
            let pool = pool().max_connections(connections).test_before_acquire(false);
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

    /// A transaction that alone may write what `name` stands for, even if that does not exist yet.
    pub async fn lock(&self, name: &str) -> sqlx::Result<Transaction<'static, Any>> {
        if self.file.is_none() {
            let mut transaction = self.writing.begin_with(POSTGRES_BEGIN).await?;
            let lock = "SELECT 1 FROM pg_advisory_xact_lock(hashtextextended($1, 0))";
            sqlx::query(lock).bind(name).execute(&mut *transaction).await?;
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

/// The low byte of an extended result code is the primary one.
fn is_busy(error: &sqlx::Error) -> bool {
    const SQLITE_BUSY: u32 = 5;
    let code = error.as_database_error().and_then(|error| error.code()?.parse::<u32>().ok());
    code.is_some_and(|code| code & 0xff == SQLITE_BUSY)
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
