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

mod backend;
mod database;
mod once;

use std::time::Duration;

pub(crate) use database::Database;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use self::database::{Id, Row};
use crate::{Context, Site, ToolError, User};

/// Well inside what PostgreSQL can index.
const MAX_KEY_BYTES: usize = 512;

/// Whose an object is. Nobody else's calls can reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The signed-in user's. Without one, the call fails.
    User,
    /// This conversation's, and the signed-in user's if there is one. Where the client names no
    /// conversation, the call fails.
    Conversation,
    /// The signed-in user's, or else anyone's who has the key. Make keys unguessable, and give them
    /// to the model to pass back. This works in every host.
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
    /// Raise it at every change of the type. Even an added field counts: during a deploy, an old
    /// instance would drop it.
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
    user: Option<&'a User>,
    conversation: Option<&'a str>,
}

impl Context {
    /// The store of a server made [`with_store`](crate::Server::with_store).
    pub fn store(&self) -> Store<'_> {
        Store {
            database: self.0.site.database.as_ref(),
            user: self.user(),
            conversation: self.conversation(),
        }
    }
}

impl Site {
    /// The store, as a caller who has not signed in sees it.
    pub fn store(&self) -> Store<'_> {
        Store { database: self.database.as_ref(), user: None, conversation: None }
    }
}

impl<'a> Store<'a> {
    /// Reads an object.
    pub async fn get<T: Stored>(self, key: &str) -> Result<Option<T>, ToolError> {
        self.database()?.get(&self.id::<T>(key)?).await?.map(decode).transpose()
    }

    /// Writes an object, over any that is there.
    pub async fn put<T: Stored>(self, key: &str, value: &T) -> Result<(), ToolError> {
        self.replace::<T>(key, Some(encode(value)?)).await
    }

    /// Removes an object.
    pub async fn remove<T: Stored>(self, key: &str) -> Result<(), ToolError> {
        self.replace::<T>(key, None).await
    }

    /// Reads, changes and writes an object, while no other call on any instance can write it.
    ///
    /// `change` runs once. It may fill the slot or empty it. If it fails, nothing is written.
    pub async fn update<T: Stored, R>(
        self,
        key: &str,
        change: impl FnOnce(&mut Option<T>) -> Result<R, ToolError>,
    ) -> Result<R, ToolError> {
        let change = |row: Option<Row>| {
            let mut slot = row.map(decode).transpose()?;
            let returned = change(&mut slot)?;
            Ok((slot.as_ref().map(encode).transpose()?, returned))
        };
        self.database()?.update(&self.id::<T>(key)?, change).await
    }

    async fn replace<T: Stored>(self, key: &str, row: Option<Row>) -> Result<(), ToolError> {
        let replace = |old: Option<Row>| old.map(refuse_newer::<T>).transpose().map(|_| (row, ()));
        self.database()?.update(&self.id::<T>(key)?, replace).await
    }

    fn database(self) -> Result<&'a Database, ToolError> {
        self.database.ok_or_else(|| ToolError::internal("add `.with_store()` to the Server"))
    }

    /// Written as JSON, so that no name can pass for another, and none holds a NUL.
    fn id<T: Stored>(self, key: &str) -> Result<Id, ToolError> {
        let user = self.user.map(|user| [&user.issuer, &user.id]);
        let scope = match (T::SCOPE, user, self.conversation) {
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
        let key = json!(key).to_string();
        if key.len() > MAX_KEY_BYTES {
            return Err(ToolError::invalid_arguments(format_args!(
                "a key may have at most {MAX_KEY_BYTES} bytes"
            )));
        }
        Ok(Id { scope: scope.to_string(), kind: T::KIND, key })
    }
}

fn encode<T: Stored>(value: &T) -> Result<Row, ToolError> {
    let row = Row {
        version: T::VERSION.into(),
        value: serde_json::to_string(value)?,
        lifetime: T::LIFETIME,
    };
    // NaN is written as null, and would make the object unreadable from then on.
    if row.value.contains("null") && serde_json::from_str::<T>(&row.value).is_err() {
        return Err(ToolError::internal(format_args!(
            "this {} would not read back. Has it a NaN?",
            T::KIND
        )));
    }
    Ok(row)
}

fn decode<T: Stored>(row: Row) -> Result<T, ToolError> {
    let Row { version, value, .. } = refuse_newer::<T>(row)?;
    let decoded = match u32::try_from(version)? {
        version if version == T::VERSION => serde_json::from_str(&value).ok(),
        older => T::migrate(older, serde_json::from_str(&value)?),
    };
    // The parser's own message would quote the data, into the log.
    decoded.ok_or_else(|| {
        let (kind, ours) = (T::KIND, T::VERSION);
        ToolError::internal(format_args!(
            "a {kind} of version {version} does not decode or migrate as version {ours}"
        ))
    })
}

/// During a deploy, an old instance must not overwrite what a new one wrote.
fn refuse_newer<T: Stored>(row: Row) -> Result<Row, ToolError> {
    if row.version > T::VERSION.into() {
        let cause = format_args!(
            "a {} has version {}, and this server knows {}",
            T::KIND,
            row.version,
            T::VERSION
        );
        return Err(ToolError::logged(
            cause,
            "A newer version of this server saved that data. Try again soon.",
        ));
    }
    Ok(row)
}
