//! The server as a web site.

use std::sync::Arc;

/// What tools and [web pages](crate::Server::web_pages) share. It is cheap to clone.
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
}
