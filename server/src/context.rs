//! What a handler knows of its call.

use std::sync::Arc;

use axum::http::{HeaderMap, header::ACCEPT_LANGUAGE, request::Parts};
use rmcp::{
    Peer, RoleServer,
    model::{ProgressNotificationParam, ProgressToken, RequestId},
    service::RequestContext,
};
use serde::Deserialize;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use widget_protocol::JsonObject;

use crate::{Site, User, caller::Caller};

/// Longer than any real id or language tag. A longer hint is ignored.
const MAX_HINT_BYTES: usize = 256;

/// What a handler may take after its input, to know about its call. It is cheap to clone.
///
/// Only [`Context::user`] is verified. The rest is what the client says, and must authorise nothing.
#[derive(Clone)]
pub struct Context(pub(crate) Arc<Call>);

pub(crate) struct Call {
    pub id: Option<RequestId>,
    pub meta: JsonObject,
    pub headers: HeaderMap,
    pub caller: Caller,
    pub cancelled: CancellationToken,
    pub audience: ProgressAudience,
    /// Puts the time-out off.
    pub progressed: Notify,
    #[cfg_attr(not(feature = "store"), expect(dead_code, reason = "idempotency keys are by tool"))]
    pub tool: &'static str,
    /// How many writes of this call's the store has taken, or may have.
    #[cfg(feature = "store")]
    pub writes: std::sync::atomic::AtomicU32,
    pub site: Site,
}

/// Who hears of a call's progress.
pub(crate) enum ProgressAudience {
    Nobody,
    Client(Peer<RoleServer>, ProgressToken),
    #[cfg(feature = "store")]
    Job(tokio::sync::watch::Sender<(f64, Option<f64>, Option<String>)>),
}

impl Call {
    pub fn new(caller: Caller, meta: JsonObject, tool: &'static str, site: Site) -> Self {
        Self {
            id: None,
            meta,
            headers: HeaderMap::new(),
            caller,
            cancelled: CancellationToken::new(),
            audience: ProgressAudience::Nobody,
            progressed: Notify::new(),
            tool,
            #[cfg(feature = "store")]
            writes: 0.into(),
            site,
        }
    }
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
    pub(crate) fn of_request(
        mut request: RequestContext<RoleServer>,
        tool: &'static str,
        site: Site,
    ) -> Self {
        let http = request.extensions.get_mut::<Parts>();
        let (headers, caller) = http
            .map(|it| (std::mem::take(&mut it.headers), it.extensions.remove()))
            .unwrap_or_default();
        let caller: Caller = caller.unwrap_or_default();
        let audience = match request.meta.get_progress_token().filter(|_| !caller.takes_only_json) {
            Some(token) => ProgressAudience::Client(request.peer, token),
            None => ProgressAudience::Nobody,
        };
        let meta: &mut JsonObject = &mut request.meta;
        let call = Call::new(caller, std::mem::take(meta), tool, site);
        Self(Arc::new(Call {
            id: Some(request.id),
            headers,
            cancelled: request.ct,
            audience,
            ..call
        }))
    }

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
        Location::deserialize(self.0.meta.get("openai/userLocation")?).ok()
    }

    /// Tells the client how far the call or job has come, and restarts a call's time-out.
    pub async fn progress(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        self.0.progressed.notify_one();
        match &self.0.audience {
            ProgressAudience::Nobody => {}
            ProgressAudience::Client(peer, token) => {
                let mut report = ProgressNotificationParam::new(token.clone(), done);
                (report.total, report.message) = (total, message.map(Into::into));
                // A client that has gone needs no report.
                _ = peer.notify_progress(report).await;
            }
            #[cfg(feature = "store")]
            ProgressAudience::Job(job) => {
                _ = job.send_replace((done, total, message.map(Into::into)))
            }
        }
    }

    /// Whether the client has cancelled the call or gone away.
    ///
    /// A read-only handler is then stopped for it. Any other gets one more time-out to finish, so
    /// that a write is not cut short, and may check this where stopping is safe.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.is_cancelled()
    }

    /// The call's idempotency key, on a server that has a store to honour it with.
    pub(crate) fn idempotency_key(&self) -> Option<&str> {
        let in_meta = self.0.meta.get("idempotencyKey").and_then(|key| key.as_str());
        in_meta.or_else(|| self.header("idempotency-key")).filter(|_| self.0.site.has_store())
    }

    fn hint(&self, key: &str) -> Option<&str> {
        let text = self.0.meta.get(key)?.as_str()?;
        (1..=MAX_HINT_BYTES).contains(&text.len()).then_some(text)
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.0.headers.get(name)?.to_str().ok()
    }
}
