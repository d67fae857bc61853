//! What is stored with the host, or in the browser:
//!
//! ```json
//! { "widgetStateFormat": 1, "values": { "filter": { "version": 2, "value": {} } }, "setAside": {} }
//! ```
//!
//! `setAside` keeps, by key, the last entry that could not be read, and under `*` a whole document
//! that could not.

use super::WidgetState;
use crate::{Json, Result, bridge::Payload};

const FORMAT_KEY: &str = "widgetStateFormat";
const FORMAT: f64 = 1.0;
const VALUES: &str = "values";
const SET_ASIDE: &str = "setAside";

#[derive(Clone)]
pub(super) struct Document(pub Json);

impl Document {
    pub fn read(stored: Option<Json>) -> Self {
        let empty = Self(Json::object(&[(FORMAT_KEY, &Json::number(FORMAT))]));
        match stored {
            Some(ours) if ours.get_number(FORMAT_KEY) == Some(FORMAT) => Self(ours),
            Some(foreign) => empty.with_set_aside("*", &foreign),
            None => empty,
        }
    }

    /// Null if there is none.
    pub fn entry(&self, key: &str) -> Json {
        self.0.get(VALUES).and_then(|values| values.get(key)).unwrap_or(Json::NULL)
    }

    pub fn with_entry(&self, key: &str, entry: &Json) -> Self {
        self.with(VALUES, key, entry)
    }

    pub fn with_set_aside(&self, key: &str, entry: &Json) -> Self {
        self.with(SET_ASIDE, key, entry)
    }

    pub fn without_set_aside(&self) -> Self {
        Self(self.0.with(SET_ASIDE, &Json::empty()))
    }

    pub fn bytes(&self) -> usize {
        self.0.to_text().map_or(usize::MAX, |text| text.len())
    }

    fn with(&self, part: &str, key: &str, entry: &Json) -> Self {
        let entries = self.0.get(part).filter(Json::is_object).unwrap_or_else(Json::empty);
        Self(self.0.with(part, &entries.with(key, entry)))
    }
}

pub(super) fn encode<T: WidgetState>(value: &T) -> Result<Json> {
    Ok(Json::object(&[
        ("version", &Json::number(T::VERSION.into())),
        ("value", &Json::encode(value)?),
    ]))
}

pub(super) fn decode<T: WidgetState>(entry: &Json) -> Option<T> {
    let (version, value) =
        (entry.get_number("version")? as u32, entry.get("value").unwrap_or(Json::NULL));
    match version.cmp(&T::VERSION) {
        std::cmp::Ordering::Less => T::migrate(version, &value),
        std::cmp::Ordering::Equal => value.decode().ok(),
        std::cmp::Ordering::Greater => None,
    }
}
