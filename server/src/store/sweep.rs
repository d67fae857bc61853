//! Frees the room of expired objects, which reads already ignore.

use std::{sync::Weak, time::Duration};

use super::{
    backend::Lock,
    database::{Database, Inner},
    rows::{self, Plan},
    writer::Writer,
};
use crate::ToolError;

const INTERVAL: Duration = Duration::from_secs(600);
/// Between two parts, so that other instances get their turn.
const PAUSE: Duration = Duration::from_millis(20);

pub(super) async fn run(database: Weak<Inner>) {
    while let Some(database) = database.upgrade().map(Database) {
        let has_more = remove_some(&database).await.unwrap_or(false);
        drop(database);
        tokio::time::sleep(if has_more { PAUSE } else { INTERVAL }).await;
    }
}

/// Takes one short turn among the writers, and says whether there was anything to remove.
async fn remove_some(database: &Database) -> Result<bool, ToolError> {
    if database.attempt(rows::expired(database.pool())).await?.is_empty() {
        return Ok(false);
    }
    let mut writer = Writer::begin(database, &Lock::All).await?;
    let mut deletes = database.attempt(rows::expired(writer.connection())).await?;
    if !deletes.is_empty() {
        // What is within an object goes first, and may take many turns.
        let within = database.attempt(rows::some_within(writer.connection(), &deletes)).await?;
        deletes = if within.is_empty() { deletes } else { within };
    }
    writer
        .commit(Plan { unlisted: deletes.clone(), deletes, ..Plan::default() })
        .await
        .map(|()| true)
}
