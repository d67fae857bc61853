//! What a handler knows of its call.

use std::sync::Arc;

use axum::http::{header::ACCEPT_LANGUAGE, request::Parts};
use rmcp::{RoleServer, model::ProgressNotificationParam, service::RequestContext};
use serde::Deserialize;
use tokio::sync::Notify;

use crate::{Site, User, caller::Caller};

/// Longer than any real id or language tag. A longer hint is ignored.
const MAX_HINT_BYTES: usize = 256;

/// A handler's optional second argument. It is cheap to clone.
///
/// Only [`Context::user`] is verified. The rest is what the client says, and must authorise nothing.
#[derive(Clone)]
pub struct Context(pub(crate) Arc<Call>);

pub(crate) struct Call {
    pub request: RequestContext<RoleServer>,
    pub caller: Caller,
    /// Puts the time-out off.
    pub progressed: Notify,
    #[cfg(feature = "store")]
    pub tool: &'static str,
    pub site: Site,
}

/// Roughly where the client says that the user is.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub struct Location {
    pub city: Option<String>,
    pub region: Option<String>,
    pub country: Option<String>,
    pub timezone: Option<String>,
    #[serde(default, deserialize_with = "degrees")]
    pub latitude: Option<f64>,
    #[serde(default, deserialize_with = "degrees")]
    pub longitude: Option<f64>,
}

/// Clients send these as numbers or as text.
fn degrees<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    let value = serde_json::Value::deserialize(from)?;
    Ok(value.as_f64().or_else(|| value.as_str()?.parse().ok()))
}

impl Context {
    /// The signed-in user.
    pub fn user(&self) -> Option<&User> {
        self.0.caller.user.as_ref()
    }

    /// The server's web site, for links to its pages.
    pub fn site(&self) -> &Site {
        &self.0.site
    }

    /// The client's anonymous name for the user.
    pub fn user_hint(&self) -> Option<&str> {
        self.hint("openai/subject")
    }

    /// The client's name for the conversation. Many clients send none.
    pub fn conversation(&self) -> Option<&str> {
        self.hint("openai/session")
    }

    /// The user's language, as a BCP 47 tag.
    pub fn locale(&self) -> Option<&str> {
        let accepted =
            || self.header(ACCEPT_LANGUAGE.as_str())?.split([',', ';']).next().map(str::trim);
        let tag =
            self.hint("openai/locale").or_else(|| self.hint("webplus/i18n")).or_else(accepted);
        tag.filter(|tag| *tag != "*")
    }

    /// Roughly where the user is.
    pub fn location(&self) -> Option<Location> {
        Location::deserialize(self.0.request.meta.get("openai/userLocation")?).ok()
    }

    /// Tells the client how far the call has come, and restarts its time-out.
    pub async fn progress(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        self.0.progressed.notify_one();
        if let Some(token) = self.0.request.meta.get_progress_token() {
            let mut report = ProgressNotificationParam::new(token, done);
            (report.total, report.message) = (total, message.map(Into::into));
            // A client that has gone needs no report.
            _ = self.0.request.peer.notify_progress(report).await;
        }
    }

    /// Whether the client has cancelled the call or gone away.
    ///
    /// A read-only handler is then stopped for it. Any other gets one more time-out to finish, so
    /// that a write is not cut short, and may check this where stopping is safe.
    pub fn is_cancelled(&self) -> bool {
        self.0.request.ct.is_cancelled()
    }

    pub(crate) fn given_idempotency_key(&self) -> Option<&str> {
        let in_meta = self.0.request.meta.get("idempotencyKey").and_then(|key| key.as_str());
        in_meta.or_else(|| self.header("idempotency-key"))
    }

    fn hint(&self, key: &str) -> Option<&str> {
        let text = self.0.request.meta.get(key)?.as_str()?;
        (1..=MAX_HINT_BYTES).contains(&text.len()).then_some(text)
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.0.request.extensions.get::<Parts>()?.headers.get(name)?.to_str().ok()
    }
}
