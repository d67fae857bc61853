//! JSON values, as far as the protocol looks into them.

use widget_protocol::wire::is_nested_past;

use crate::{HostError, Result};

/// The largest message taken from a host, in bytes of JSON.
pub const MAX_MESSAGE_BYTES: usize = 32 << 20;

/// The deepest nesting of arrays and objects taken from a host.
pub const MAX_MESSAGE_DEPTH: usize = 128;

/// A JSON value: the browser's own in a widget, `serde_json`'s in native tests.
pub trait Payload: Clone {
    /// A string.
    fn string(text: &str) -> Self;
    /// A number.
    fn number(number: f64) -> Self;
    /// An object.
    fn object(fields: &[(&str, &Self)]) -> Self;

    /// An object's field, unless it is absent or null.
    fn get(&self, key: &str) -> Option<Self>;
    /// The value, if it is a string.
    fn as_string(&self) -> Option<String>;
    /// The value, if it is a number.
    fn as_number(&self) -> Option<f64>;
    /// Compact JSON text, unless the value has a cycle or is otherwise not JSON.
    fn to_text(&self) -> Option<String>;

    /// An object's field, if it is a string.
    fn get_string(&self, key: &str) -> Option<String> {
        self.get(key)?.as_string()
    }

    /// An object's field, if it is a number.
    fn get_number(&self, key: &str) -> Option<f64> {
        self.get(key)?.as_number()
    }

    /// Refuses a value that decoding could run out of memory or stack on.
    fn check_limits(&self) -> Result<()> {
        let too_deep =
            || HostError::TooLarge("a message must be JSON nested at most 128 deep".into());
        let text = self.to_text().ok_or_else(too_deep)?;
        if text.len() > MAX_MESSAGE_BYTES {
            return Err(HostError::TooLarge("a message may have at most 32 MiB".into()));
        }
        if is_nested_past(text.as_bytes(), MAX_MESSAGE_DEPTH) { Err(too_deep()) } else { Ok(()) }
    }
}
