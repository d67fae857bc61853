//! How much a caller may add to the store. It is counted on each instance, and comes back evenly.

use std::{num::NonZeroU32, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::{Context, ToolError};

/// About what a row costs beside its value. Bytes are counted in parts of this size.
pub(super) const ROW_BYTES: usize = 128;
/// Many users of a chat host share one address, and a conversation's name is only the client's word.
const CONVERSATIONS_PER_CALLER: u32 = 10;
/// Past this many callers, those whose allowance is whole again are forgotten.
const CROWD: usize = 100_000;

pub(super) struct Allowance {
    megabytes: NonZeroU32,
    /// By conversation, and by caller.
    limits: [DefaultKeyedRateLimiter<String>; 2],
}

impl Allowance {
    pub fn new(megabytes: NonZeroU32) -> Self {
        let limit = |times: u32| {
            let units =
                megabytes.get().saturating_mul(times).saturating_mul(1_000_000 / ROW_BYTES as u32);
            let quota =
                Quota::with_period(Duration::from_hours(24) / units).zip(NonZeroU32::new(units));
            RateLimiter::keyed(
                quota.map(|(quota, units)| quota.allow_burst(units)).expect("neither is zero"),
            )
        };
        Self { megabytes, limits: [limit(1), limit(CONVERSATIONS_PER_CALLER)] }
    }

    /// A caller with no name is the server's own user: over stdio, or in a test.
    pub fn spend(&self, cx: &Context, bytes: usize) -> Result<(), ToolError> {
        let (caller, units) =
            (&cx.0.caller.name, bytes.div_ceil(ROW_BYTES).try_into().unwrap_or(u32::MAX));
        let Some(units) = NonZeroU32::new(units).filter(|_| !caller.is_empty()) else {
            return Ok(());
        };
        let keys = [format!("{caller} {:?}", cx.conversation()), caller.clone()];
        for (limit, key) in self.limits.iter().zip(keys) {
            if rand::random_ratio(1, 1000) && limit.len() > CROWD {
                limit.retain_recent();
            }
            if !matches!(limit.check_key_n(&key, units), Ok(Ok(()))) {
                return Err(ToolError::unsaved(format!(
                    "Nothing was saved: this would pass the limit on new data, which is {} MB a day for a \
                     conversation and {CONVERSATIONS_PER_CALLER} times that for a caller (--storage-limit).",
                    self.megabytes
                )));
            }
        }
        Ok(())
    }
}
