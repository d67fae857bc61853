//! The objects of one kind, by page.

use std::marker::PhantomData;

use serde::Serialize;
use sqlx::{Any, AssertSqlSafe, FromRow, any::AnyRow};

use super::{
    Scope, Store, Stored,
    backend::Lock,
    index, object,
    rows::{self, Id, Plan, Row},
    writer::Writer,
};
use crate::ToolError;

/// The most objects on a page.
pub const MAX_PAGE: usize = 10_000;

const ATTEMPTS: u32 = 5;

const IS_LIVE: &str = "(o.expires_at IS NULL OR o.expires_at > $3)";

/// A query from [`Store::list`].
#[must_use]
pub struct List<'a, T> {
    store: Store<'a>,
    facets: Result<Vec<String>, ToolError>,
    kind: PhantomData<fn() -> T>,
}

/// A page of a [`List`].
#[non_exhaustive]
pub struct Listed<T> {
    /// Each object, after its key.
    pub objects: Vec<(String, T)>,
    /// The cursor of the next page, if there is one. It shows the last object's key and ordered fields.
    pub next: Option<String>,
}

impl<'a> Store<'a> {
    /// The caller's objects of one kind, in its [`ORDER`](Stored::ORDER).
    pub fn list<T: Stored>(self) -> List<'a, T> {
        List { store: self, facets: Ok(Vec::new()), kind: PhantomData }
    }
}

impl<T: Stored> List<'_, T> {
    /// Keeps the objects whose `field`, one of the [`FILTERS`](Stored::FILTERS), is or holds `value`.
    ///
    /// The first filter picks the index, so give the one that matches fewest first.
    pub fn filter(mut self, field: &str, value: impl Serialize) -> Self {
        self.facets = self.facets.and_then(|mut facets| {
            if !T::FILTERS.contains(&field) {
                return Err(ToolError::internal(format_args!(
                    "add `{field}` to the FILTERS of {}",
                    T::KIND
                )));
            }
            facets.push(index::facet(field, serde_json::to_value(value)?));
            Ok(facets)
        });
        self
    }

    /// Up to `size` objects, from the start or from an earlier page's [`next`](Listed::next).
    pub async fn page(&self, cursor: Option<&str>, size: usize) -> Result<Listed<T>, ToolError> {
        let bad_cursor =
            || ToolError::invalid_arguments("the cursor is not one that an earlier page gave");
        let (place, key) =
            cursor.map_or(Some(Default::default()), read_cursor).ok_or_else(bad_cursor)?;
        let size = size.clamp(1, MAX_PAGE);
        let (source, by) = self.source()?;
        let query = format!(
            "SELECT o.place, o.key, o.version, o.value FROM {source} AND ({by}.place, {by}.key) > ($4, $5)
            ORDER BY {by}.place, {by}.key LIMIT $6"
        );
        let mut found: Vec<(String, String, i64, String)> =
            self.fetch(query, (&place, &key, size + 1)).await?;

        let has_more = found.len() > size;
        found.truncate(size);
        let last = found.last().filter(|_| has_more);
        let next = last.map(|(place, key, ..)| format!("{place}.{}", hex::encode(key)));
        let decode = |(_, key, version, value): (_, String, _, _)| {
            let row = Row { version, value, expires_at: None, listed: String::new() };
            Ok((serde_json::from_str(&key)?, object::decode(&row)?))
        };
        Ok(Listed {
            objects: found.into_iter().map(decode).collect::<Result<_, ToolError>>()?,
            next,
        })
    }

    /// All the objects, each after its key. For a list that is known to be short.
    pub async fn all(&self) -> Result<Vec<(String, T)>, ToolError> {
        let Listed { mut objects, mut next } = self.page(None, MAX_PAGE).await?;
        while let Some(cursor) = next {
            let page = self.page(Some(&cursor), MAX_PAGE).await?;
            objects.extend(page.objects);
            next = page.next;
        }
        Ok(objects)
    }

    /// How many objects there are. The time that it takes grows with that number.
    pub async fn count(&self) -> Result<u64, ToolError> {
        // PostgreSQL wants every parameter used.
        let query = format!("SELECT COUNT(*) FROM {} AND $4 = $5 LIMIT $6", self.source()?.0);
        let counts: Vec<(i64,)> = self.fetch(query, ("", "", 1)).await?;
        Ok(counts.first().map_or(0, |count| count.0.unsigned_abs()))
    }

    /// The tables and conditions, and the alias of the table whose index has the order.
    /// The [format](super::format) says why `place` is compared with `-`.
    fn source(&self) -> Result<(String, &'static str), ToolError> {
        let filters = self.facets.clone()?.len();
        if filters == 0 {
            let source = format!(
                "widget_objects o WHERE o.scope = $1 AND o.kind = $2 AND {IS_LIVE} AND o.listed = $7
                AND o.place <> '-'"
            );
            return Ok((source, "o"));
        }
        // SQLite keeps the order of a cross join.
        let mut source = format!(
            "widget_facets f CROSS JOIN widget_objects o WHERE f.scope = $1 AND f.kind = $2 AND f.facet = $7
            AND o.scope = f.scope AND o.kind = f.kind AND o.key = f.key AND {IS_LIVE} AND f.place <> '-'"
        );
        for number in 8..7 + filters {
            source += &format!(
                " AND EXISTS (SELECT 1 FROM widget_facets g
                WHERE g.scope = f.scope AND g.kind = f.kind AND g.key = f.key AND g.facet = ${number})"
            );
        }
        Ok((source, "f"))
    }

    async fn fetch<R>(
        &self,
        query: String,
        (place, key, limit): (&str, &str, usize),
    ) -> Result<Vec<R>, ToolError>
    where
        R: for<'r> FromRow<'r, AnyRow> + Send + Unpin,
    {
        if T::SCOPE == Scope::Handle && self.store.user().is_none() && self.store.parent.is_none() {
            // The list would give away every anonymous caller's keys.
            return Err(ToolError::new("The user must sign in to use this tool."));
        }
        let (database, scope) = (self.store.database()?, self.store.scope::<T>()?);
        let facets = self.facets.clone()?;
        let wanted = if facets.is_empty() { vec![index::declaration::<T>()] } else { facets };
        // An instance with another declaration may index objects its own way while the query runs.
        for _ in 0..ATTEMPTS {
            let query =
                sqlx::query_as::<Any, R>(AssertSqlSafe(query.clone())).bind(&scope).bind(T::KIND);
            let query = query.bind(rows::now()).bind(place).bind(key).bind(limit as i64);
            let query = wanted.iter().fold(query, |query, facet| query.bind(facet));
            let found = database.attempt(query.fetch_all(database.pool())).await?;
            if !self.bring_index_up_to_date(&scope).await? {
                return Ok(found);
            }
        }
        let cause =
            format_args!("instances differ in the ORDER, FILTERS or VERSION of {}", T::KIND);
        Err(ToolError::undone(cause, "This server is being updated. Try again soon."))
    }

    /// Indexes the objects that were written before the type had its present order and filters, and
    /// says whether there were any.
    async fn bring_index_up_to_date(&self, scope: &str) -> Result<bool, ToolError> {
        // In two halves, since an index cannot find what is not equal.
        const STALE: &str = "
            SELECT key FROM (SELECT key FROM widget_objects WHERE scope = $1 AND kind = $2 AND listed < $3
                AND place <> '-' AND (expires_at IS NULL OR expires_at > $4) ORDER BY listed DESC LIMIT 250) AS below
            UNION ALL
            SELECT key FROM (SELECT key FROM widget_objects WHERE scope = $1 AND kind = $2 AND listed > $3
                AND place <> '-' AND (expires_at IS NULL OR expires_at > $4) ORDER BY listed LIMIT 250) AS above";
        let (database, mut were_stale) = (self.store.database()?, false);
        loop {
            let stale =
                sqlx::query_scalar(STALE).bind(scope).bind(T::KIND).bind(index::declaration::<T>());
            let keys: Vec<String> =
                database.attempt(stale.bind(rows::now()).fetch_all(database.pool())).await?;
            if keys.is_empty() {
                return Ok(were_stale);
            }
            were_stale = true;
            let (mut writer, mut plan) =
                (Writer::begin(database, &Lock::All).await?, Plan::default());
            for key in keys {
                let id = Id { scope: scope.into(), kind: T::KIND.into(), key };
                if let Some(row) = database.attempt(rows::select(writer.connection(), &id)).await? {
                    plan.unlisted.push(id.clone());
                    plan.upserts.push((id, index::indexed(&object::decode::<T>(&row)?, row)?));
                }
            }
            writer.commit(plan).await?;
        }
    }
}

fn read_cursor(cursor: &str) -> Option<(String, String)> {
    let (place, key) = cursor.split_once('.')?;
    let key = String::from_utf8(hex::decode(key).ok()?).ok().filter(|key| !key.contains('\0'))?;
    hex::decode(place).is_ok().then(|| (place.into(), key))
}
