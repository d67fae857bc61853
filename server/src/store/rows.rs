//! Rows, in SQL that SQLite and PostgreSQL share.

use std::{
    borrow::Cow,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use sqlx::{Any, AnyConnection, AssertSqlSafe, Executor};

use crate::caller::digest;

/// Rows to a statement.
const CHUNK: usize = 100;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id {
    pub scope: String,
    pub kind: Cow<'static, str>,
    /// As JSON, so that it holds no NUL.
    pub key: String,
}

impl Id {
    /// The scope of the objects within this one.
    pub fn inner_scope(&self) -> String {
        format!("in {}", &digest(&[&self.scope, &*self.kind, &self.key].join("\n"))[..32])
    }
}

#[derive(Clone)]
pub(super) struct Row {
    pub version: i64,
    pub value: String,
    pub expires_at: Option<i64>,
    /// Stands for the order and filters that it is indexed by. Empty for none.
    pub listed: String,
}

impl Row {
    pub fn is_live(&self) -> bool {
        self.expires_at.is_none_or(|end| end > now())
    }
}

/// A row with its entries in the indexes.
pub(super) struct Indexed {
    pub row: Row,
    pub place: String,
    pub facets: Vec<String>,
}

/// What one transaction writes.
#[derive(Default)]
pub(super) struct Plan {
    pub upserts: Vec<(Id, Indexed)>,
    pub deletes: Vec<Id>,
    /// Objects whose facets go.
    pub unlisted: Vec<Id>,
    /// Objects whose inner objects go.
    pub emptied: Vec<Id>,
    /// An object whose life is prolonged, and until when.
    pub renewed: Option<(Id, i64)>,
}

/// Milliseconds since 1970.
pub(super) fn now() -> i64 {
    after(Duration::ZERO)
}

pub(super) fn after(span: Duration) -> i64 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    now.saturating_add(span).as_millis().try_into().unwrap_or(i64::MAX)
}

/// Gives a row that has expired too.
pub(super) async fn select(
    from: impl Executor<'_, Database = Any>,
    id: &Id,
) -> sqlx::Result<Option<Row>> {
    let query = "SELECT version, value, expires_at, listed FROM widget_objects
        WHERE scope = $1 AND kind = $2 AND key = $3";
    let found = sqlx::query_as(query).bind(&id.scope).bind(&*id.kind).bind(&id.key);
    let row = |(version, value, expires_at, listed)| Row { version, value, expires_at, listed };
    Ok(found.fetch_optional(from).await?.map(row))
}

/// When a live object expires, without its value.
pub(super) async fn end_of_life(
    from: impl Executor<'_, Database = Any>,
    id: &Id,
) -> sqlx::Result<Option<i64>> {
    let query = "SELECT expires_at FROM widget_objects WHERE scope = $1 AND kind = $2 AND key = $3";
    let found = sqlx::query_scalar(query).bind(&id.scope).bind(&*id.kind).bind(&id.key);
    let end: Option<Option<i64>> = found.fetch_optional(from).await?;
    Ok(end.map(|end| end.unwrap_or(i64::MAX)).filter(|end| *end > now()))
}

pub(super) async fn expired(from: impl Executor<'_, Database = Any>) -> sqlx::Result<Vec<Id>> {
    let query = "SELECT scope, kind, key FROM widget_objects WHERE expires_at <= $1 ORDER BY expires_at LIMIT 500";
    Ok(ids(sqlx::query_as(query).bind(now()).fetch_all(from).await?))
}

/// Some of the objects within these.
pub(super) async fn some_within(from: &mut AnyConnection, parents: &[Id]) -> sqlx::Result<Vec<Id>> {
    let scopes = placeholders(1, parents.len());
    let query =
        format!("SELECT scope, kind, key FROM widget_objects WHERE scope IN {scopes} LIMIT 500");
    let query = sqlx::query_as(AssertSqlSafe(query)).persistent(false);
    let query = parents.iter().fold(query, |query, parent| query.bind(parent.inner_scope()));
    Ok(ids(query.fetch_all(from).await?))
}

fn ids(rows: Vec<(String, String, String)>) -> Vec<Id> {
    rows.into_iter().map(|(scope, kind, key)| Id { scope, kind: kind.into(), key }).collect()
}

pub(super) async fn apply(to: &mut AnyConnection, plan: Plan) -> sqlx::Result<()> {
    for id in &plan.emptied {
        for query in [
            "DELETE FROM widget_facets WHERE scope = $1",
            "DELETE FROM widget_objects WHERE scope = $1",
        ] {
            sqlx::query(query).bind(id.inner_scope()).execute(&mut *to).await?;
        }
    }
    delete(to, "widget_facets", &plan.unlisted).await?;
    delete(to, "widget_objects", &plan.deletes).await?;
    upsert(to, &plan.upserts).await?;
    add_facets(to, &plan.upserts).await?;
    if let Some((id, end)) = &plan.renewed {
        let query =
            "UPDATE widget_objects SET expires_at = $4 WHERE scope = $1 AND kind = $2 AND key = $3";
        sqlx::query(query)
            .bind(&id.scope)
            .bind(&*id.kind)
            .bind(&id.key)
            .bind(end)
            .execute(to)
            .await?;
    }
    Ok(())
}

async fn delete(from: &mut AnyConnection, table: &'static str, ids: &[Id]) -> sqlx::Result<()> {
    for ids in ids.chunks(CHUNK) {
        // SQLite uses its index for a subquery, and not for a bare list.
        let query = format!(
            "DELETE FROM {table} WHERE (scope, kind, key) IN
                (SELECT column1, column2, column3 FROM (VALUES {}) AS wanted)",
            placeholders(ids.len(), 3)
        );
        let mut query = sqlx::query(AssertSqlSafe(query));
        for id in ids {
            query = query.bind(&id.scope).bind(&*id.kind).bind(&id.key);
        }
        query.execute(&mut *from).await?;
    }
    Ok(())
}

async fn upsert(to: &mut AnyConnection, objects: &[(Id, Indexed)]) -> sqlx::Result<()> {
    for objects in objects.chunks(CHUNK) {
        let query = format!(
            "INSERT INTO widget_objects (scope, kind, key, version, value, expires_at, listed, place)
            VALUES {} ON CONFLICT (scope, kind, key) DO UPDATE SET version = excluded.version,
            value = excluded.value, expires_at = excluded.expires_at, listed = excluded.listed, place = excluded.place",
            placeholders(objects.len(), 8)
        );
        let mut query = sqlx::query(AssertSqlSafe(query));
        for (id, Indexed { row, place, .. }) in objects {
            query = query.bind(&id.scope).bind(&*id.kind).bind(&id.key).bind(row.version);
            query = query.bind(&row.value).bind(row.expires_at).bind(&row.listed).bind(place);
        }
        query.execute(&mut *to).await?;
    }
    Ok(())
}

async fn add_facets(to: &mut AnyConnection, objects: &[(Id, Indexed)]) -> sqlx::Result<()> {
    let mut facets = Vec::new();
    for (id, object) in objects {
        facets.extend(
            object.facets.iter().map(|facet| [&*id.scope, &id.kind, &id.key, facet, &object.place]),
        );
    }
    for facets in facets.chunks(CHUNK) {
        let query = format!("INSERT INTO widget_facets VALUES {}", placeholders(facets.len(), 5));
        let mut query = sqlx::query(AssertSqlSafe(query));
        for text in facets.as_flattened() {
            query = query.bind(*text);
        }
        query.execute(&mut *to).await?;
    }
    Ok(())
}

/// `($1, $2), ($3, $4)`, and so on.
fn placeholders(rows: usize, columns: usize) -> String {
    let row = |row: usize| {
        let numbers = (1..=columns).map(|column| format!("${}", row * columns + column));
        format!("({})", numbers.collect::<Vec<_>>().join(", "))
    };
    (0..rows).map(row).collect::<Vec<_>>().join(", ")
}
