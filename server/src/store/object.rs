//! An author's type as a row, and back.

use serde_json::Value;

use super::{
    Stored, index,
    rows::{Indexed, Row, after},
    unknown_fields,
};
use crate::{ToolError, check::numbers::non_finite};

/// `old` is the row that this one replaces.
pub(super) fn encode<T: Stored>(object: &T, old: Option<&Row>) -> Result<Indexed, ToolError> {
    let mut value = serde_json::to_string(object)?;
    if value.contains("null")
        && let Some(fault) = non_finite(object, &Value::Null)
    {
        return Err(ToolError::internal(format_args!("a {} cannot be stored: {fault}", T::KIND)));
    }
    if let Some(old) = old.map(refuse_newer::<T>).transpose()?
        && old.version == i64::from(T::VERSION)
    {
        value = unknown_fields::carried_over::<T>(&old.value, &value).unwrap_or(value);
    }
    let (version, expires_at) = (T::VERSION.into(), T::LIFETIME.map(after));
    index::indexed(object, Row { version, value, expires_at, listed: String::new() })
}

pub(super) fn decode<T: Stored>(row: &Row) -> Result<T, ToolError> {
    let Row { version, value, .. } = refuse_newer::<T>(row)?;
    let decoded = match u32::try_from(*version)? {
        version if version == T::VERSION => serde_json::from_str(value).ok(),
        older => T::migrate(older, serde_json::from_str(value)?),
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
pub(super) fn refuse_newer<T: Stored>(row: &Row) -> Result<&Row, ToolError> {
    if row.version > T::VERSION.into() {
        let (kind, ours) = (T::KIND, T::VERSION);
        let cause =
            format_args!("a {kind} has version {}, and this server knows {ours}", row.version);
        return Err(ToolError::undone(
            cause,
            "A newer version of this server saved that data. Try again soon.",
        ));
    }
    Ok(row)
}
