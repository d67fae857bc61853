//! How large a host's messages may be.

use widget_protocol::wire::{Payload, is_nested_past};

use crate::{HostError, Result};

/// The largest message taken from a host, in bytes of JSON.
pub const MAX_MESSAGE_BYTES: usize = 32 << 20;

/// The deepest nesting of arrays and objects taken from a host.
pub const MAX_MESSAGE_DEPTH: usize = 128;

/// Refuses a value that decoding could run out of memory or stack on.
pub(crate) fn check_limits(value: &impl Payload) -> Result<()> {
    let too_deep = || HostError::TooLarge("a message must be JSON nested at most 128 deep".into());
    let text = value.to_text().ok_or_else(too_deep)?;
    if text.len() > MAX_MESSAGE_BYTES {
        return Err(HostError::TooLarge("a message may have at most 32 MiB".into()));
    }
    if is_nested_past(text.as_bytes(), MAX_MESSAGE_DEPTH) { Err(too_deep()) } else { Ok(()) }
}
