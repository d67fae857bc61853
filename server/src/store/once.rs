//! Idempotency keys: a retried write happens once.
//!
//! A key is claimed before the work starts. If the server dies during the work, the claim stays, and
//! a retry is told that the outcome is unknown. Doing it twice would be worse.

use std::time::Duration;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use widget_protocol::wire::code;

use super::{Scope, Stored};
use crate::{Context, ToolError, caller::digest, route::Outcome};

/// Anonymous callers share one space of keys, so a key must not be one that another would pick.
const MIN_KEY_BYTES: usize = 16;

/// How long a retry waits for the first attempt, and how often it looks.
const WAIT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Serialize, Deserialize)]
struct Attempt {
    input: String,
    /// Empty until the work is done.
    output: Option<[Value; 1]>,
}

impl Stored for Attempt {
    const KIND: &str = "widget/idempotency";
    const SCOPE: Scope = Scope::Handle;
    const LIFETIME: Option<Duration> = Some(Duration::from_secs(24 * 60 * 60));
}

impl Context {
    /// Does `work` once for this `key`, tool and user, and gives its value to every retry for a day.
    ///
    /// The same key with another `input` is an error. Work that fails with [`ToolError::new`] or
    /// [`ToolError::invalid_arguments`] counts as not done, and a retry runs it again. After any other
    /// failure, part of it may have been done, and it is not run again.
    ///
    /// Without a signed-in user, the key must have 16 bytes or more, and be one that nobody else would pick.
    pub async fn once<R: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        input: &impl Serialize,
        work: impl Future<Output = Result<R, ToolError>>,
    ) -> Result<R, ToolError> {
        self.once_among("handler", key, input, work).await
    }

    /// The same for a whole call, whose handler may use the same key for a part.
    pub(crate) async fn once_per_call(
        &self,
        key: &str,
        input: &Value,
        work: impl Future<Output = Outcome>,
    ) -> Outcome {
        self.once_among("call", key, input, work).await
    }

    async fn once_among<R: Serialize + DeserializeOwned>(
        &self,
        keys: &str,
        key: &str,
        input: &impl Serialize,
        work: impl Future<Output = Result<R, ToolError>>,
    ) -> Result<R, ToolError> {
        if self.user().is_none() && key.len() < MIN_KEY_BYTES {
            return Err(ToolError::invalid_arguments(format_args!(
                "an idempotency key must have at least {MIN_KEY_BYTES} characters, such as a random UUID"
            )));
        }
        let (store, key) = (self.store(), digest(&json!([keys, self.0.tool, key]).to_string()));
        let mut input = serde_json::to_value(input)?;
        input.sort_all_objects();
        let mut ours = Attempt { input: digest(&input.to_string()), output: None };

        let deadline = tokio::time::Instant::now() + WAIT;
        loop {
            let claim = |slot: &mut Option<Attempt>| {
                let earlier = slot.clone();
                slot.get_or_insert_with(|| ours.clone());
                Ok(earlier)
            };
            let earlier = match store.get(&key).await? {
                None => store.update(&key, claim).await?,
                found => found,
            };
            match earlier {
                None => break,
                Some(earlier) if earlier.input != ours.input => {
                    return Err(ToolError::invalid_arguments(
                        "this idempotency key was used with other arguments",
                    ));
                }
                Some(Attempt { output: Some([output]), .. }) => {
                    {
                        let changed = |_| {
                            ToolError::internal("the first attempt's result is of another type")
                        };
                        return serde_json::from_value(output).map_err(changed);
                    };
                }
                Some(_) if tokio::time::Instant::now() < deadline => tokio::time::sleep(POLL).await,
                Some(_) => {
                    return Err(ToolError::new(
                        "An earlier call with this idempotency key has not finished, and may have \
                         taken effect. It was not run again. Check its outcome.",
                    ));
                }
            }
        }

        // If recording the outcome fails, the claim stays, and this caller still learns the truth.
        let outcome = work.await;
        match &outcome {
            Ok(output) => {
                ours.output = Some([serde_json::to_value(output)?]);
                _ = store.put(&key, &ours).await;
            }
            Err(error) if error.code != code::INTERNAL_ERROR => {
                _ = store.remove::<Attempt>(&key).await
            }
            Err(_) => {}
        }
        outcome
    }
}
