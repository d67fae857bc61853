//! Which clients show widgets. Any other would offer its model the tools that are for widgets alone.

use std::{
    num::NonZeroUsize,
    sync::{Mutex, MutexGuard, PoisonError},
};

use lru::LruCache;
use rmcp::{RoleServer, model::ClientCapabilities, service::RequestContext};
use widget_protocol::wire::EXTENSION_ID;

use crate::caller::{Caller, digest, secret};

/// Ends the session id of a client that has declared no support. Clients before 2026-07-28 declare it
/// only once, and the id is how that reaches whichever instance serves their next request.
const TEXT_ONLY: &str = "-text";

const REMEMBERED: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();

/// Clients that have read a widget's page. Some hosts show widgets without declaring it.
pub(crate) struct Audience(Mutex<LruCache<String, ()>>);

impl Audience {
    pub fn new() -> Self {
        Self(LruCache::sparse(REMEMBERED).into())
    }

    /// Returns whether the read is all that speaks for this client, so that it must not cache the page.
    pub fn note_page_read(&self, request: &RequestContext<RoleServer>) -> bool {
        let is_undeclared = is_text_only(request);
        if is_undeclared {
            self.readers().put(client(request), ());
        }
        is_undeclared
    }

    /// Also true where the client's capabilities are not known.
    pub fn shows_widgets(&self, request: &RequestContext<RoleServer>) -> bool {
        !is_text_only(request) || self.readers().get(&client(request)).is_some()
    }

    fn readers(&self) -> MutexGuard<'_, LruCache<String, ()>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Nothing is stored under it, so any instance can serve the next request.
pub(crate) fn new_session_id(client: &ClientCapabilities) -> String {
    secret() + if declares_widgets(client) { "" } else { TEXT_ONLY }
}

fn declares_widgets(client: &ClientCapabilities) -> bool {
    client.extensions.as_ref().is_some_and(|it| it.contains_key(EXTENSION_ID))
        // A client with this keeps tools that are marked private from its model.
        || client.experimental.as_ref().is_some_and(|it| it.contains_key("openai/visibility"))
}

fn is_text_only(request: &RequestContext<RoleServer>) -> bool {
    match (Caller::of(request), request.meta.client_capabilities()) {
        (Some(caller), None) => caller.session.as_ref().is_some_and(|id| id.ends_with(TEXT_ONLY)),
        _ => request.client_capabilities().is_some_and(|it| !declares_widgets(&it)),
    }
}

fn client(request: &RequestContext<RoleServer>) -> String {
    let caller = Caller::of(request).map(|it| (&it.name, &it.session));
    digest(&format!("{caller:?} {:?}", request.meta.client_info().map(|it| it.name)))
}
