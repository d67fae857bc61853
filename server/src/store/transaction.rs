//! Changes that are made together or not at all. Every write is one.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use tokio::sync::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::{
    Store, Stored,
    allowance::ROW_BYTES,
    backend::Lock,
    object,
    rows::{self, Id, Indexed, Plan, Row},
    writer::Writer,
};
use crate::{ToolError, caller::secret};

/// Other writers wait for a transaction, so it loses its turn after this long.
const LONGEST: Duration = Duration::from_secs(5);

/// From [`Store::transaction`]. Unless it is committed, it writes nothing.
#[must_use = "a transaction writes nothing until it is committed"]
pub struct Transaction<'a> {
    store: Store<'a>,
    writer: Arc<Mutex<Option<Writer>>>,
    slots: BTreeMap<Id, Slot>,
    plan: Plan,
    _deadline: Option<AbortOnDropHandle<()>>,
}

/// One object, as it was found and as it is to be.
struct Slot {
    id: Id,
    /// It may have expired.
    found: Option<Row>,
    /// `Some(None)` for a removal.
    written: Option<Option<Indexed>>,
    was_removed: bool,
}

impl Slot {
    fn row(&self) -> Option<&Row> {
        match &self.written {
            Some(written) => written.as_ref().map(|it| &it.row),
            None => self.found.as_ref().filter(|row| row.is_live()),
        }
    }
}

impl<'a> Store<'a> {
    /// Begins to change several objects at once, while no other call on any instance can write them.
    ///
    /// Other writes wait meanwhile, so do nothing slow before the commit. After 5 s it fails.
    pub async fn transaction(self) -> Result<Transaction<'a>, ToolError> {
        let mut transaction = Transaction::begin(self, Lock::All).await?;
        let writer = transaction.writer.clone();
        transaction._deadline = Some(AbortOnDropHandle::new(tokio::spawn(async move {
            tokio::time::sleep(LONGEST).await;
            writer.lock().await.take();
        })));
        Ok(transaction)
    }
}

impl<'a> Transaction<'a> {
    pub(super) async fn begin(store: Store<'a>, lock: Lock) -> Result<Self, ToolError> {
        // An object's lock covers all that is within it.
        let lock = store.parent.map_or(lock, |parent| parent.lock.clone());
        let (database, mut plan) = (store.database()?, Plan::default());
        let mut writer = Writer::begin(database, &lock).await?;
        if let Some(parent) = store.parent {
            let end = database.attempt(rows::end_of_life(writer.connection(), &parent.id)).await?;
            let end = end.ok_or_else(|| ToolError::unsaved("That has just been removed."))?;
            // With a little to spare, so that most writes leave the parent's row alone.
            let due = parent.lifetime.filter(|lifetime| end < rows::after(*lifetime));
            plan.renewed =
                due.map(|lifetime| (parent.id.clone(), rows::after(lifetime + lifetime / 100)));
        }
        let writer = Arc::new(Mutex::new(Some(writer)));
        Ok(Self { store, writer, slots: BTreeMap::new(), plan, _deadline: None })
    }

    /// Reads an object, with this transaction's changes.
    pub async fn get<T: Stored>(&mut self, key: &str) -> Result<Option<T>, ToolError> {
        self.slot::<T>(key).await?.row().map(object::decode).transpose()
    }

    /// Writes an object, over any that is there.
    pub async fn put<T: Stored>(&mut self, key: &str, value: &T) -> Result<(), ToolError> {
        let slot = self.slot::<T>(key).await?;
        slot.written = Some(Some(object::encode(value, slot.row())?));
        Ok(())
    }

    /// Writes a new object, and gives its key, which nobody can guess.
    pub fn create<T: Stored>(&mut self, value: &T) -> Result<String, ToolError> {
        let key = secret();
        self.insert(&key, value).map(|()| key)
    }

    /// Removes an object, and all that is within it.
    pub async fn remove<T: Stored>(&mut self, key: &str) -> Result<(), ToolError> {
        let slot = self.slot::<T>(key).await?;
        slot.row().map(object::refuse_newer::<T>).transpose()?;
        (slot.written, slot.was_removed) = (Some(None), true);
        Ok(())
    }

    /// Makes the changes, and returns when they are on disk.
    pub async fn commit(self) -> Result<(), ToolError> {
        let Self { store, writer, slots, mut plan, .. } = self;
        let (mut added, mut freed) = (0, 0);
        for Slot { id, found, written, was_removed } in slots.into_values() {
            let Some(written) = written else { continue };
            let (before, after) = (found.as_ref().map(|it| it.value.len()), written.as_ref());
            freed += before.unwrap_or(0);
            added += after.map_or(0, |it| it.row.value.len());
            // What an object had in the indexes is not known, so all is counted when it grows.
            let grown = after.filter(|it| Some(it.row.value.len()) > before);
            added +=
                grown.map_or(0, |it| ROW_BYTES * (usize::from(before.is_none()) + it.facets.len()));
            if let Some(found) = found {
                plan.unlisted.extend((!found.listed.is_empty()).then(|| id.clone()));
                let has_ended = was_removed || !found.is_live();
                plan.emptied.extend((has_ended && store.parent.is_none()).then(|| id.clone()));
                plan.deletes.extend(written.is_none().then(|| id.clone()));
            }
            plan.upserts.extend(written.map(|written| (id, written)));
        }
        let writer = writer.lock().await.take().ok_or_else(too_slow)?;
        let Some(cx) = store.call else { return writer.commit(plan).await };
        let allowed = store.database()?.0.allowance.spend(cx, added.saturating_sub(freed));
        if store.is_for_records {
            // A key's claim may be refused, but not the record of work that has been done.
            allowed.or_else(|error| if freed > 0 { Ok(()) } else { Err(error) })?;
            return writer.commit(plan).await;
        }
        allowed?;
        cx.0.writes.fetch_add(1, Ordering::Relaxed);
        let outcome = writer.commit(plan).await;
        if outcome.as_ref().is_err_and(|error| error.is_undone) {
            cx.0.writes.fetch_sub(1, Ordering::Relaxed);
        }
        outcome
    }

    /// Writes under a key that is known to be new.
    pub(super) fn insert<T: Stored>(&mut self, key: &str, value: &T) -> Result<(), ToolError> {
        let (id, written) = (self.store.id::<T>(key)?, Some(Some(object::encode(value, None)?)));
        self.slots.insert(id.clone(), Slot { id, found: None, written, was_removed: false });
        Ok(())
    }

    async fn slot<T: Stored>(&mut self, key: &str) -> Result<&mut Slot, ToolError> {
        let vacant = match self.slots.entry(self.store.id::<T>(key)?) {
            Entry::Occupied(slot) => return Ok(slot.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let (database, mut writer) = (self.store.database()?, self.writer.lock().await);
        let connection = writer.as_mut().ok_or_else(too_slow)?.connection();
        let mut id = vacant.key().clone();
        let mut found = database.attempt(rows::select(&mut *connection, &id)).await?;
        if !found.as_ref().is_some_and(Row::is_live)
            && let Some(other) = self.store.anonymous_id::<T>(&id)
            && let Some(row) =
                database.attempt(rows::select(connection, &other)).await?.filter(Row::is_live)
        {
            (id, found) = (other, Some(row));
        }
        Ok(vacant.insert(Slot { id, found, written: None, was_removed: false }))
    }
}

fn too_slow() -> ToolError {
    let cause = "a transaction was open for 5 s. Did its handler write by the store, and not by the transaction?";
    ToolError::undone(cause, "The server took too long, and saved nothing. Try again soon.")
}
