//! The server as a web site.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{FromRequestParts, rejection::ExtensionRejection},
    http::request::Parts,
};

/// What tools and [web pages](crate::Server::web_pages) share. It is cheap to clone.
///
/// A page's handler may take it as an argument, or as its `State` if the page has no state of its own.
#[derive(Clone)]
pub struct Site {
    pub(crate) url: Option<Arc<str>>,
    #[cfg(feature = "store")]
    pub(crate) database: Option<crate::store::Database>,
}

impl Site {
    /// Where a browser finds `path`, which starts with a slash. A server on stdio has no pages.
    pub fn url_of(&self, path: &str) -> Option<String> {
        self.url.as_ref().map(|url| format!("{url}{path}"))
    }

    pub(crate) fn has_store(&self) -> bool {
        cfg_select! {
            feature = "store" => { self.database.is_some() }
            _ => { false }
        }
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Site {
    type Rejection = ExtensionRejection;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, Self::Rejection> {
        Extension::from_request_parts(request, state).await.map(|Extension(site)| site)
    }
}
