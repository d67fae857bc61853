//! Who is calling, as far as the server can tell for itself.

use sha2::{Digest, Sha256};

/// Someone whose token has been verified.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct User {
    /// Who vouches for them.
    pub issuer: String,
    /// The token's subject.
    pub id: String,
    /// What the token allows.
    pub scopes: Vec<String>,
}

/// The HTTP layer puts this on each request. Over stdio it is the default.
#[derive(Clone, Default)]
pub(crate) struct Caller {
    pub user: Option<User>,
    /// The user or, for want of one, the network address.
    pub name: String,
    /// Tells apart the connections of a client that has sessions.
    pub session: Option<String>,
    #[cfg(feature = "auth")]
    pub challenge: crate::auth::ChallengeSlot,
}

/// Stands for a text without giving it away, the same in every release.
pub(crate) fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}
