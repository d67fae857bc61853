//! The tables, and the steps from each earlier layout of them.

use sqlx::{AssertSqlSafe, Executor};

use super::backend::{Backend, Lock};

/// Each step leads to the format of its number, from 1. `BYTEWISE` stands for the collation of that sense.
///
/// No `place` is ever `-`. That condition keeps an index for the queries that repeat it. PostgreSQL would
/// otherwise take it to find one key too, and read all of an owner's objects to do so.
const STEPS: [&str; 2] = [
    "CREATE TABLE widget_objects (
        scope TEXT NOT NULL,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        version BIGINT NOT NULL,
        value TEXT NOT NULL,
        expires_at BIGINT,
        PRIMARY KEY (scope, kind, key)
    );
    CREATE INDEX widget_objects_expiry ON widget_objects (expires_at) WHERE expires_at IS NOT NULL",
    "ALTER TABLE widget_objects ADD COLUMN listed TEXT NOT NULL DEFAULT '';
    ALTER TABLE widget_objects ADD COLUMN place TEXT COLLATE BYTEWISE NOT NULL DEFAULT '';
    CREATE INDEX widget_objects_order ON widget_objects (scope, kind, listed, place, key, expires_at)
        WHERE place <> '-';
    CREATE TABLE widget_facets (
        scope TEXT NOT NULL,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        facet TEXT NOT NULL,
        place TEXT COLLATE BYTEWISE NOT NULL,
        PRIMARY KEY (scope, kind, key, facet)
    );
    CREATE INDEX widget_facets_order ON widget_facets (scope, kind, facet, place, key) WHERE place <> '-'",
];

/// The layout that this release writes.
pub(super) const FORMAT: i64 = STEPS.len() as i64;

pub(super) const QUERY_FORMAT: &str = "SELECT COALESCE(MAX(version), 0) FROM widget_format";

/// Brings the tables up to date, and gives their format, which may be a later one.
pub(super) async fn prepare(backend: &Backend) -> sqlx::Result<i64> {
    // Changing tables takes locks and rights, so it is done only where it is needed.
    match sqlx::query_scalar(QUERY_FORMAT).fetch_one(&backend.reading).await {
        Ok(..FORMAT) | Err(sqlx::Error::Database(_)) => {}
        read => return read,
    }
    let mut transaction = backend.lock(&Lock::All).await?;
    transaction
        .execute("CREATE TABLE IF NOT EXISTS widget_format (version BIGINT PRIMARY KEY)")
        .await?;
    let found: i64 = sqlx::query_scalar(QUERY_FORMAT).fetch_one(&mut *transaction).await?;
    let bytewise = if backend.is_sqlite() { "BINARY" } else { "\"C\"" };
    for (format, step) in (1..).zip(STEPS).filter(|(format, _)| *format > found) {
        transaction.execute(AssertSqlSafe(step.replace("BYTEWISE", bytewise))).await?;
        sqlx::query("INSERT INTO widget_format VALUES ($1)")
            .bind(format)
            .execute(&mut *transaction)
            .await?;
    }
    transaction.commit().await.map(|()| found.max(FORMAT))
}
