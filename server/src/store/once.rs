//! Idempotency keys: a retried write happens once.
//!
//! A key is claimed before the work starts. If the server dies during the work, the claim stays, and
//! a retry is told that the outcome is unknown. Doing it twice would be worse.

use std::{sync::atomic::Ordering, time::Duration};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use widget_protocol::wire::code;

use super::{Scope, Store, Stored};
use crate::{
    Context, ToolError,
    caller::{digest, secret},
    route::Outcome,
};

/// Anonymous callers may share one space of keys, so a key must not be one that another would pick.
const MIN_KEY_BYTES: usize = 16;

/// How long a retry waits for the first attempt, and how often it looks.
const WAIT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);

/// How often to try, once a second, to give up a claim while the database is away.
const RELEASES: u32 = 600;

/// Of a call's result that is larger than the first, only fields within the second are kept.
const KEPT_BYTES: (usize, usize) = (32 << 10, 256);

#[derive(Clone, Serialize, Deserialize)]
struct Attempt {
    input: String,
    /// Tells this attempt's claim from another's.
    #[serde(default)]
    token: String,
    /// Empty until the work is done.
    output: Option<[Value; 1]>,
}

impl Stored for Attempt {
    const KIND: &str = "widget/idempotency";
    const SCOPE: Scope = Scope::Handle;
    const LIFETIME: Option<Duration> = Some(Duration::from_hours(24));
}

/// Stands for an input, in whatever order its fields are.
pub(crate) fn fingerprint(input: &impl Serialize) -> Result<String, ToolError> {
    let mut input = serde_json::to_value(input)?;
    input.sort_all_objects();
    Ok(digest(&input.to_string()))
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
        let name = json!(["handler", self.0.tool, key]);
        // Such work reaches beyond the store, so it counts as a write from its start.
        let work = async {
            self.0.writes.fetch_add(1, Ordering::Relaxed);
            work.await
        };
        self.once_named(key, &name, fingerprint(input)?, work, |value| serde_json::to_value(value))
            .await
    }

    /// The same for a whole call, whose handler may use the same key for a part.
    pub(crate) async fn once_per_call(
        &self,
        key: &str,
        input: String,
        work: impl Future<Output = Outcome>,
    ) -> Outcome {
        let name = match self.conversation().filter(|_| self.user().is_none()) {
            Some(conversation) => json!(["call", self.0.tool, key, conversation]),
            None => json!(["call", self.0.tool, key]),
        };
        self.once_named(key, &name, input, work, for_retries).await
    }

    async fn once_named<R: DeserializeOwned>(
        &self,
        key: &str,
        name: &Value,
        input: String,
        work: impl Future<Output = Result<R, ToolError>>,
        record: fn(&R) -> serde_json::Result<Value>,
    ) -> Result<R, ToolError> {
        if self.user().is_none() && key.len() < MIN_KEY_BYTES {
            return Err(ToolError::invalid_arguments(format_args!(
                "an idempotency key must have at least {MIN_KEY_BYTES} characters, such as a random UUID"
            )));
        }
        let (store, key) = (self.records(), digest(&name.to_string()));
        let mut ours = Attempt { input, token: secret(), output: None };
        if let Some(output) = claim(store, &key, &ours).await? {
            let changed = |_| ToolError::internal("the first attempt's result is of another type");
            return serde_json::from_value(output).map_err(changed);
        }

        let writes = self.0.writes.load(Ordering::Relaxed);
        let outcome = work.await;
        let has_written = self.0.writes.load(Ordering::Relaxed) != writes;
        match &outcome {
            // If recording the outcome fails, the claim stays, and this caller still learns the truth.
            Ok(output) => {
                ours.output = Some([record(output)?]);
                _ = store.put(&key, &ours).await;
            }
            Err(error) if error.is_undone && has_written => {
                let advice = "The store failed when part of this call may have been done. Check before you try again.";
                return Err(ToolError::coded(code::INTERNAL_ERROR, advice));
            }
            Err(error) if error.code != code::INTERNAL_ERROR => self.release(key, ours.token).await,
            Err(error) if error.is_undone => {
                // The database is away, so the caller is not kept waiting for this.
                let cx = self.clone();
                tokio::spawn(async move { cx.release(key, ours.token).await });
            }
            Err(_) => {}
        }
        outcome
    }

    async fn release(&self, key: String, token: String) {
        for _ in 0..RELEASES {
            let release = |slot: &mut Option<Attempt>| Ok(_ = slot.take_if(|it| it.token == token));
            if self.records().update(&key, release).await.is_ok() {
                return;
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    /// These writes are not the call's own, and a user does not inherit an anonymous caller's.
    fn records(&self) -> Store<'_> {
        Store { is_for_records: true, ..self.store() }
    }
}

/// Gives the output of an earlier attempt, or else nothing, once the key is ours.
async fn claim(store: Store<'_>, key: &str, ours: &Attempt) -> Result<Option<Value>, ToolError> {
    let deadline = tokio::time::Instant::now() + WAIT;
    loop {
        let claim =
            |slot: &mut Option<Attempt>| Ok(slot.get_or_insert_with(|| ours.clone()).clone());
        let first = match store.get(key).await? {
            Some(earlier) => earlier,
            None => store.update(key, claim).await?,
        };
        match first {
            first if first.token == ours.token => return Ok(None),
            first if first.input != ours.input => {
                return Err(ToolError::invalid_arguments(
                    "this idempotency key was used with other arguments",
                ));
            }
            Attempt { output: Some([output]), .. } => return Ok(Some(output)),
            _ if tokio::time::Instant::now() < deadline => tokio::time::sleep(POLL).await,
            _ => {
                return Err(ToolError::new(
                    "An earlier call with this idempotency key has not finished, and may have \
                     taken effect. It was not run again. Check its outcome.",
                ));
            }
        }
    }
}

/// What a retry of a call gets: its result or, if that is large, enough to find what it made.
fn for_retries(result: &rmcp::model::CallToolResult) -> serde_json::Result<Value> {
    if serde_json::to_vec(result)?.len() <= KEPT_BYTES.0 {
        return serde_json::to_value(result);
    }
    let fields = result.structured_content.iter().filter_map(Value::as_object).flatten();
    let small = fields.filter(|(_, field)| field.to_string().len() <= KEPT_BYTES.1);
    let small = Value::from_iter(small.take(20).map(|(name, field)| (name, field.clone())));
    let words = format!(
        "This call has succeeded already, and was not run again. Its result was too large to keep. \
         These were its smaller fields: {small}"
    );
    serde_json::to_value(ToolError::new(words).into_wire())
}
