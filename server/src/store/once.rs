//! Idempotency keys: a retried write happens once.
//!
//! A key is claimed before the work starts. If the server dies during the work, the claim stays, and
//! a retry is told that the outcome is unknown. Doing it twice would be worse.

use std::time::Duration;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use widget_protocol::wire::code;

use super::{Scope, Stored};
use crate::{Context, ToolError, caller::digest};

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
    /// [`ToolError::invalid_arguments`] counts as not done, and a retry runs it again.
    pub async fn once<R: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        input: &impl Serialize,
        work: impl Future<Output = Result<R, ToolError>>,
    ) -> Result<R, ToolError> {
        let (store, key) = (self.store(), digest(&json!([self.0.tool, key]).to_string()));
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
                    return Ok(serde_json::from_value(output)?);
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

    /// The key that the client gave the whole call.
    pub(crate) fn idempotency_key(&self) -> Result<Option<String>, ToolError> {
        let given = self.0.request.meta.get("idempotencyKey").and_then(Value::as_str);
        match given.or_else(|| self.header("idempotency-key")).filter(|_| self.0.database.is_some())
        {
            Some(key) if key.len() < MIN_KEY_BYTES => Err(ToolError::new(format!(
                "An idempotency key must have at least {MIN_KEY_BYTES} characters. Use a random UUID."
            ))),
            // Apart from the keys that a handler passes to `once`.
            key => Ok(key.map(|key| format!("\0call {key}"))),
        }
    }
}
