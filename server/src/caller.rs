//! Who is calling, as far as the server can tell for itself.

use axum::http::request::Parts;
use rmcp::{RoleServer, service::RequestContext};
use sha2::{Digest, Sha256};

use crate::refusal::RefusalSlot;

/// Someone whose token has been verified.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct User {
    /// Who vouches for them.
    pub issuer: String,
    /// The token's subject.
    pub id: String,
    /// What the token allows, with all that those scopes include.
    pub scopes: Vec<String>,
}

impl User {
    /// The signed-in user of a request to [a handler beside ours](crate::Server::beside).
    pub fn of(request: &RequestContext<RoleServer>) -> Option<&Self> {
        Caller::of(request)?.user.as_ref()
    }
}

/// The HTTP layer puts this on each request. Over stdio it is the default.
#[derive(Clone, Default)]
pub(crate) struct Caller {
    pub user: Option<User>,
    /// The user or, for want of one, the network address.
    pub name: String,
    /// Tells apart the connections of a client that has sessions.
    pub session: Option<String>,
    /// It has not said that it takes a stream of events, so it can be sent no progress.
    pub takes_only_json: bool,
    pub challenge: RefusalSlot,
}

impl Caller {
    /// Gives nothing over stdio.
    pub fn of(request: &RequestContext<RoleServer>) -> Option<&Self> {
        request.extensions.get::<Parts>()?.extensions.get()
    }
}

/// Stands for a text without giving it away, the same in every release.
pub(crate) fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// 128 random bits, which nobody can guess.
pub(crate) fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}
