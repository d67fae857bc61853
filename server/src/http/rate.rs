//! The rate limit, per caller and per instance.

use std::{
    num::NonZeroU32,
    sync::atomic::{AtomicU32, Ordering},
};

use axum::http::{StatusCode, header};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::refusal::Refusal;

const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(4).unwrap();

/// Callers that have gone quiet are forgotten once in this many requests.
const SWEEP_EVERY: u32 = 1 << 14;

pub(super) struct RateLimit {
    per_second: NonZeroU32,
    callers: DefaultKeyedRateLimiter<String>,
    requests: AtomicU32,
}

impl RateLimit {
    pub fn new(per_second: NonZeroU32) -> Self {
        let quota =
            Quota::per_second(per_second).allow_burst(per_second.saturating_mul(BURST_SECONDS));
        Self { per_second, callers: RateLimiter::keyed(quota), requests: AtomicU32::new(0) }
    }

    pub fn check(&self, caller: &String) -> Result<(), Refusal> {
        if self.requests.fetch_add(1, Ordering::Relaxed).is_multiple_of(SWEEP_EVERY) {
            self.callers.retain_recent();
        }
        self.callers.check_key(caller).map_err(|_| {
            let limit = self.per_second;
            let message = format!(
                "Too many requests: the limit is {limit} a second (--rate-limit). Try again in a second."
            );
            let refusal = Refusal::new(StatusCode::TOO_MANY_REQUESTS, message);
            refusal.with_header(header::RETRY_AFTER, "1".into())
        })
    }
}
