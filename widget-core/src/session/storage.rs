//! What this widget instance keeps in the browser, for the view that a remount puts in its place.

use std::{cell::RefCell, rc::Rc};

use widget_protocol::wire::INSTANCE_ID;

use super::Session;
use crate::{
    bridge::Payload,
    browser::{Json, vault::Vault},
};

struct Storage {
    /// What this view has kept, by slot, whether or not the browser took it.
    memory: Json,
    /// The instance's id in the first result and, if the host has shown another in this frame, in
    /// the latest. A remount may replay either.
    vaults: RefCell<Vec<(String, Vault)>>,
}

impl Session {
    /// What this view, or an earlier one, last kept in `slot`. Null if nothing.
    pub fn recall(&self, slot: &str) -> Json {
        let storage = self.storage();
        let stored = || storage.vaults.borrow().iter().rev().find_map(|(_, it)| it.read(slot));
        storage.memory.get(slot).or_else(stored).unwrap_or(Json::NULL)
    }

    /// Keeps a value, or with null forgets it. Returns false if the browser's storage is full.
    pub fn keep(&self, slot: &str, value: &Json) -> bool {
        let storage = self.storage();
        let is_first = storage.memory.keys().is_empty();
        storage.memory.set(slot, value);
        let mut is_kept = true;
        for (_, vault) in storage.vaults.borrow().iter() {
            if is_first {
                vault.sweep();
            }
            if value.0.is_null() {
                vault.remove(slot);
            } else {
                is_kept &= vault.write(slot, value).is_some();
            }
        }
        is_kept
    }

    /// Whether it is known what earlier views have kept. The key to that comes with the result.
    pub fn has_recalled(&self) -> bool {
        self.instance_id().is_some() || !self.result().is_pending()
    }

    fn instance_id(&self) -> Option<String> {
        self.meta()?.get_string(INSTANCE_ID)
    }

    fn storage(&self) -> Rc<Storage> {
        let storage = self.extension(|| Storage { memory: Json::empty(), vaults: vec![].into() });
        if let Some(id) = self.instance_id()
            && let mut vaults = storage.vaults.borrow_mut()
            && vaults.last().is_none_or(|(known, _)| *known != id)
            && let Some(vault) = Vault::open(&id)
        {
            vaults.truncate(1);
            vaults.push((id, vault));
        }
        storage
    }
}
