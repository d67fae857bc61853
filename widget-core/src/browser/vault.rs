//! `localStorage`, sealed under a secret that only one widget instance has.
//!
//! Some hosts give all apps one origin, so an entry must be of no use to another app, to read or to
//! forge. Hosts also destroy frames without warning, so writing cannot wait for WebCrypto's promises.
//!
//! The Ascon-Hash256 of the secret gives a key and a name, of 16 bytes each. An entry is stored
//! under `widget1:<name>:<slot>` as the day of writing (two bytes, counted from 1970), a nonce, a
//! tag and its JSON under Ascon-AEAD128, with the slot as associated data. Bytes are in base64.

use ascon_aead::{
    AsconAead128,
    aead::{AeadInOut, KeyInit},
};
use ascon_hash::{AsconHash256, Digest};
use js_sys::{Date, Uint8Array};

use super::{Json, global};
use crate::bridge::Payload;

const PREFIX: &str = "widget1:";
const KEPT_FOR_DAYS: u16 = 30;
/// A shorter secret could be guessed, or be the same in two results.
const SHORTEST_SECRET: usize = 16;

pub(crate) struct Vault {
    storage: Json,
    cipher: AsconAead128,
    name: String,
}

impl Vault {
    /// Whether the frame may use storage, which one with an opaque origin may not.
    pub fn is_available() -> bool {
        storage().is_some()
    }

    /// Gives nothing where the frame may not use storage.
    pub fn open(secret: &str) -> Option<Self> {
        let storage = storage().filter(|_| secret.len() >= SHORTEST_SECRET)?;
        let digest = AsconHash256::digest(secret);
        let (key, name) = digest.split_first_chunk::<16>()?;
        let name = [PREFIX, &to_base64(name)?.as_string()?, ":"].concat();
        Some(Self { storage, cipher: AsconAead128::new(key.into()), name })
    }

    /// Gives nothing for an entry that is missing, too old, or not as it was written.
    pub fn read(&self, slot: &str) -> Option<Json> {
        let mut entry = self.live_entry(&self.key(slot))?;
        let (nonce, rest) = entry.get_mut(2..)?.split_first_chunk_mut::<16>()?;
        let (tag, text) = rest.split_first_chunk_mut::<16>()?;
        let (nonce, tag) = ((&*nonce).into(), (&*tag).into());
        self.cipher.decrypt_inout_detached(nonce, slot.as_bytes(), text.into(), tag).ok()?;
        Json::parse(str::from_utf8(text).ok()?)
    }

    /// Gives nothing if the storage is full.
    pub fn write(&self, slot: &str, value: &Json) -> Option<()> {
        let random = Uint8Array::new_with_length(16);
        global().get("crypto")?.invoke("getRandomValues", &[Json(random.clone().into())])?;
        let nonce: [u8; 16] = std::array::from_fn(|index| random.get_index(index as u32));
        let mut text = value.to_text()?.into_bytes();
        let plain = text.as_mut_slice().into();
        let tag = self.cipher.encrypt_inout_detached(&nonce.into(), slot.as_bytes(), plain).ok()?;
        let entry = to_base64(&[&today().to_le_bytes()[..], &nonce, &tag, &text].concat())?;
        self.storage.invoke("setItem", &[Json::string(&self.key(slot)), entry]).map(drop)
    }

    pub fn remove(&self, slot: &str) {
        self.storage.invoke("removeItem", &[Json::string(&self.key(slot))]);
    }

    /// Removes every widget's old entries, since no view comes back for most of them.
    pub fn sweep(&self) {
        for key in self.storage.keys().iter().filter(|key| key.starts_with(PREFIX)) {
            let head = self.storage.get_string(key).and_then(|it| Some(Json::string(it.get(..4)?)));
            if !head.and_then(from_base64).is_some_and(|head| is_live(&head)) {
                self.storage.invoke("removeItem", &[Json::string(key)]);
            }
        }
    }

    fn key(&self, slot: &str) -> String {
        [&self.name, slot].concat()
    }

    fn live_entry(&self, key: &str) -> Option<Vec<u8>> {
        from_base64(self.storage.get(key)?).filter(|entry| is_live(entry))
    }
}

fn storage() -> Option<Json> {
    global().get("localStorage")
}

fn today() -> u16 {
    (Date::now() / 86_400_000.0) as u16
}

fn is_live(entry: &[u8]) -> bool {
    let day = entry.first_chunk().map(|day| u16::from_le_bytes(*day));
    day.is_some_and(|day| today().saturating_sub(day) <= KEPT_FOR_DAYS)
}

pub(crate) fn to_base64(bytes: &[u8]) -> Option<Json> {
    let latin1: String = bytes.iter().copied().map(char::from).collect();
    global().invoke("btoa", &[Json::string(&latin1)])
}

fn from_base64(text: Json) -> Option<Vec<u8>> {
    Some(global().invoke("atob", &[text])?.as_string()?.chars().map(|it| it as u8).collect())
}
