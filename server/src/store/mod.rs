//! Typed objects in SQLite or PostgreSQL.
//!
//! ```
//! use widget_protocol::{data, tool};
//! use widget_server::{Context, Reply, Result, store::{Scope, Stored}};
//!
//! /// Count a visit.
//! #[tool(output = Visits)]
//! struct Visit {}
//!
//! #[data]
//! #[derive(Default)]
//! struct Visits {
//!     count: u32,
//! }
//!
//! impl Stored for Visits {
//!     const KIND: &str = "visits";
//!     const SCOPE: Scope = Scope::User;
//! }
//!
//! async fn visit(_: Visit, cx: Context) -> Result<Visit> {
//!     let add = |visits: &mut Option<Visits>| {
//!         let visits = visits.get_or_insert_default();
//!         visits.count += 1;
//!         Ok(visits.clone())
//!     };
//!     Ok(Reply::new(cx.store().update("all", add).await?))
//! }
//! ```

mod allowance;
mod backend;
mod database;
mod format;
mod index;
mod list;
mod object;
mod once;
mod rows;
mod sweep;
mod transaction;
mod unknown_fields;
mod writer;

use std::{sync::atomic::Ordering, time::Duration};

pub(crate) use database::Database;
pub use list::{List, Listed, MAX_PAGE};
pub(crate) use once::fingerprint;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
pub use sqlx;
pub use transaction::Transaction;

use self::{
    backend::Lock,
    rows::{Id, Row},
};
use crate::{Context, Site, ToolError, User, caller::secret};

/// A shorter key is a name that many would pick, and not a handle that somebody was given.
const MIN_HANDLE_BYTES: usize = 16;

/// Well inside what PostgreSQL can index.
const MAX_KEY_BYTES: usize = 512;

/// Whose an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The signed-in user's. Without one, the call fails.
    User,
    /// This conversation's, and the signed-in user's if there is one. Where the client names no
    /// conversation, the call fails.
    ///
    /// The name is only the client's word. Without sign-in, anyone who learns or guesses it can reach
    /// the object, so this keeps conversations apart but keeps no secret.
    Conversation,
    /// The signed-in user's or, if it was made without sign-in, anyone's who has the key. Let
    /// [`Store::create`] pick the key, and give it to the model to pass back. This works in every host.
    Handle,
    /// Everyone's.
    App,
}

/// A type that the store keeps.
pub trait Stored: Serialize + DeserializeOwned + Send + Sync {
    /// Names this type in the database. Keep it when the type is renamed.
    const KIND: &'static str;
    /// Whose its objects are.
    const SCOPE: Scope;
    /// How long an object lasts after it was last written. By default, for ever.
    const LIFETIME: Option<Duration> = None;
    /// The fields that a [`List`] is ordered by, as JSON names them. A `-` before one reverses it.
    /// Text is ordered by its first 64 bytes, in lower case. Ties go by key.
    const ORDER: &'static [&'static str] = &[];
    /// The fields that a [`List`] can be filtered on. A field that is a list matches each of its items.
    const FILTERS: &'static [&'static str] = &[];
    /// Raise it at every change of the type, except for an added field that is optional.
    const VERSION: u32 = 1;

    /// Converts a value that an earlier version stored. With `None`, calls that need the object
    /// fail, and it stays as it is.
    fn migrate(version: u32, stored: Value) -> Option<Self> {
        _ = (version, stored);
        None
    }
}

/// The store, as one call sees it. A write has reached the disk when it returns.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    database: Option<&'a Database>,
    /// Nothing for a web page.
    call: Option<&'a Context>,
    parent: Option<&'a Parent>,
    is_for_records: bool,
}

/// An object that others are kept within, from [`Store::parent`].
pub struct Parent {
    id: Id,
    lock: Lock,
    lifetime: Option<Duration>,
}

impl Context {
    /// The store of a server made [`with_store`](crate::Server::with_store).
    pub fn store(&self) -> Store<'_> {
        Store { call: Some(self), ..self.0.site.store() }
    }
}

impl Site {
    /// The store, as a caller who has not signed in sees it.
    pub fn store(&self) -> Store<'_> {
        Store { database: self.database.as_ref(), call: None, parent: None, is_for_records: false }
    }
}

impl<'a> Store<'a> {
    /// Reads an object.
    pub async fn get<T: Stored>(self, key: &str) -> Result<Option<T>, ToolError> {
        let database = self.database()?;
        for id in self.ids::<T>(key)? {
            let found = database.attempt(rows::select(database.pool(), &id)).await?;
            if let Some(row) = found.filter(Row::is_live) {
                return object::decode(&row).map(Some);
            }
        }
        Ok(None)
    }

    /// Writes an object, over any that is there.
    pub async fn put<T: Stored>(self, key: &str, value: &T) -> Result<(), ToolError> {
        let mut transaction = Transaction::begin(self, self.lock::<T>(key)?).await?;
        transaction.put(key, value).await?;
        transaction.commit().await
    }

    /// Writes a new object, and gives its key, which nobody can guess.
    pub async fn create<T: Stored>(self, value: &T) -> Result<String, ToolError> {
        let key = secret();
        self.insert(&key, value).await.map(|()| key)
    }

    /// As [`create`](Self::create), for an object that holds its own key.
    pub async fn create_with<T: Stored>(
        self,
        make: impl FnOnce(&str) -> T,
    ) -> Result<T, ToolError> {
        let key = secret();
        let value = make(&key);
        self.insert(&key, &value).await.map(|()| value)
    }

    /// Removes an object, and all that is within it.
    pub async fn remove<T: Stored>(self, key: &str) -> Result<(), ToolError> {
        let mut transaction = Transaction::begin(self, self.lock::<T>(key)?).await?;
        transaction.remove::<T>(key).await?;
        transaction.commit().await
    }

    /// Reads, changes and writes an object, while no other call on any instance can write it.
    ///
    /// `change` runs once. It may fill the slot or empty it. If it fails, nothing is written.
    pub async fn update<T: Stored, R>(
        self,
        key: &str,
        change: impl FnOnce(&mut Option<T>) -> Result<R, ToolError>,
    ) -> Result<R, ToolError> {
        let mut transaction = Transaction::begin(self, self.lock::<T>(key)?).await?;
        let mut slot = transaction.get(key).await?;
        let returned = change(&mut slot)?;
        match &slot {
            Some(value) => transaction.put(key, value).await?,
            None => transaction.remove::<T>(key).await?,
        }
        transaction.commit().await.map(|()| returned)
    }

    /// Finds an object without reading it, so as to work [`within`](Self::within) it.
    pub async fn parent<T: Stored>(self, key: &str) -> Result<Option<Parent>, ToolError> {
        let (database, outside) = (self.database()?, Self { parent: None, ..self });
        for id in outside.ids::<T>(key)? {
            if database.attempt(rows::end_of_life(database.pool(), &id)).await?.is_some() {
                return Ok(Some(Parent {
                    id,
                    lock: outside.lock::<T>(key)?,
                    lifetime: T::LIFETIME,
                }));
            }
        }
        Ok(None)
    }

    /// The objects within another, such as a list's items. They belong to whoever it does, whatever
    /// their own scope, and go when it does. A write to one counts as a write to the parent, for its
    /// lifetime. There is one level: a parent is never within another.
    #[must_use]
    pub fn within(self, parent: &'a Parent) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// The database's connections, for tables of the app's own. Write `$1` for a parameter.
    pub fn pool(self) -> Result<&'a sqlx::AnyPool, ToolError> {
        // What is written there cannot be seen, so a retry must take it that something was.
        self.call.map(|cx| cx.0.writes.fetch_add(1, Ordering::Relaxed));
        self.database().map(Database::pool)
    }

    async fn insert<T: Stored>(self, key: &str, value: &T) -> Result<(), ToolError> {
        let mut transaction = Transaction::begin(self, self.lock::<T>(key)?).await?;
        transaction.insert(key, value)?;
        transaction.commit().await
    }

    fn database(self) -> Result<&'a Database, ToolError> {
        self.database.ok_or_else(|| ToolError::internal("add `.with_store()` to the Server"))
    }

    fn user(self) -> Option<&'a User> {
        self.call?.user()
    }

    /// Written as JSON, so that no name can pass for another, and none holds a NUL.
    fn scope<T: Stored>(self) -> Result<String, ToolError> {
        if let Some(parent) = self.parent {
            return Ok(parent.id.inner_scope());
        }
        let user = self.user().map(|user| [&user.issuer, &user.id]);
        let scope = match (T::SCOPE, user, self.call.and_then(Context::conversation)) {
            (Scope::App, ..) => json!(["app"]),
            (Scope::User | Scope::Handle, Some(user), _) => json!(["user", user]),
            (Scope::Handle, None, _) => json!(["anonymous"]),
            (Scope::Conversation, user, Some(conversation)) => {
                json!(["conversation", user, conversation])
            }
            (Scope::User, None, _) => {
                return Err(ToolError::new("The user must sign in to use this tool."));
            }
            (Scope::Conversation, _, None) => {
                return Err(ToolError::new(
                    "This tool needs a host that identifies the conversation.",
                ));
            }
        };
        Ok(scope.to_string())
    }

    fn id<T: Stored>(self, key: &str) -> Result<Id, ToolError> {
        let (scope, key) = (self.scope::<T>()?, json!(key).to_string());
        if key.len() > MAX_KEY_BYTES {
            let mistake = format_args!("a key may have at most {MAX_KEY_BYTES} bytes");
            return Err(ToolError::invalid_arguments(mistake));
        }
        Ok(Id { scope, kind: T::KIND.into(), key })
    }

    /// Where a signed-in user's handle also leads: to an object that was made without sign-in.
    fn anonymous_id<T: Stored>(self, own: &Id) -> Option<Id> {
        let is_handle =
            T::SCOPE == Scope::Handle && own.key.trim_matches('"').len() >= MIN_HANDLE_BYTES;
        let may_inherit = self.user().is_some() && self.parent.is_none() && !self.is_for_records;
        (is_handle && may_inherit)
            .then(|| Id { scope: json!(["anonymous"]).to_string(), ..own.clone() })
    }

    fn ids<T: Stored>(self, key: &str) -> Result<Vec<Id>, ToolError> {
        let own = self.id::<T>(key)?;
        let anonymous = self.anonymous_id::<T>(&own);
        Ok([own].into_iter().chain(anonymous).collect())
    }

    fn lock<T: Stored>(self, key: &str) -> Result<Lock, ToolError> {
        let Id { scope, kind, key } = self.id::<T>(key)?;
        // A handle has one lock, whoever holds it.
        let owner = if T::SCOPE == Scope::Handle { "" } else { &scope };
        Ok(Lock::One([owner, &kind, &key].concat()))
    }
}
