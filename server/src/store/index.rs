//! What an object's declared order and filters come to in the database.
//!
//! Its place is text that sorts as its fields do. It has a facet for each value of each filter.

use serde::{Deserializer, de::Visitor, forward_to_deserialize_any};
use serde_json::{Value, json};

use super::{
    Stored,
    rows::{Indexed, Row},
};
use crate::{ToolError, caller::digest, check::numbers::whole_floats_to_integers};

/// Text is ordered by this many of its first bytes, which keeps a place within what PostgreSQL indexes.
const ORDERED_BYTES: usize = 64;

/// Changes whenever objects must be indexed again.
pub(super) fn declaration<T: Stored>() -> String {
    match T::ORDER.is_empty() && T::FILTERS.is_empty() {
        true => String::new(),
        false => digest(&json!([T::ORDER, T::FILTERS, T::VERSION]).to_string())[..8].into(),
    }
}

pub(super) fn indexed<T: Stored>(object: &T, row: Row) -> Result<Indexed, ToolError> {
    let (listed, mut place, mut facets) = (declaration::<T>(), String::new(), Vec::new());
    if !listed.is_empty() {
        let (fields, names) = (serde_json::to_value(object)?, field_names::<T>());
        let mistake =
            |name, why| ToolError::internal(format_args!("`{name}` of a {} {why}", T::KIND));
        let field = |name: &'static str| match names.is_none_or(|all| all.contains(&name)) {
            true => Ok(&fields[name]),
            false => Err(mistake(name, "is in ORDER or FILTERS, and is not a field")),
        };
        for declared in T::ORDER {
            let name = declared.trim_start_matches('-');
            let mut bytes = ordered(field(name)?).ok_or_else(|| mistake(name, "has no order"))?;
            bytes.iter_mut().filter(|_| name != *declared).for_each(|byte| *byte = !*byte);
            place += &hex::encode(bytes);
        }
        for name in T::FILTERS {
            match field(name)? {
                Value::Array(items) => {
                    facets.extend(items.iter().map(|it| facet(name, it.clone())))
                }
                single => facets.push(facet(name, single.clone())),
            }
        }
        facets.sort_unstable();
        facets.dedup();
    }
    Ok(Indexed { row: Row { listed, ..row }, place, facets })
}

pub(super) fn facet(field: &str, mut value: Value) -> String {
    whole_floats_to_integers(&mut value);
    digest(&json!([field, value]).to_string())[..24].into()
}

/// Bytes that sort as the value does, and that no other value's bytes start with.
fn ordered(value: &Value) -> Option<Vec<u8>> {
    Some(match value {
        Value::Null => vec![0],
        Value::Bool(is_true) => vec![1, u8::from(*is_true)],
        Value::Number(number) => {
            let bits = (number.as_f64()? + 0.0).to_bits();
            let sorting = if bits >> 63 == 1 { !bits } else { bits | 1 << 63 };
            [&[2][..], &sorting.to_be_bytes()].concat()
        }
        Value::String(text) => {
            let lower = text.chars().take(ORDERED_BYTES).collect::<String>().to_lowercase();
            // UTF-8 has no byte 255, so one can be added to each, and 0 can end them.
            let bytes = lower.bytes().take(ORDERED_BYTES).map(|byte| byte + 1);
            [3].into_iter().chain(bytes).chain([0]).collect()
        }
        Value::Array(_) | Value::Object(_) => return None,
    })
}

/// The names that serde has for a struct's fields. It has none for a type that flattens another.
fn field_names<T: Stored>() -> Option<&'static [&'static str]> {
    struct Asker<'a>(&'a mut Option<&'static [&'static str]>);

    impl<'de> Deserializer<'de> for Asker<'_> {
        type Error = serde_json::Error;

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &str,
            names: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = Some(names);
            self.deserialize_any(visitor)
        }

        fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
            visitor.visit_unit()
        }

        forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut names = None;
    _ = T::deserialize(Asker(&mut names));
    names
}
