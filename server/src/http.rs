//! Streamable HTTP at `/mcp`.

use std::sync::Arc;

use axum::{Router, http::Uri};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};

use crate::Service;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

impl Service {
    /// An axum router that serves `/mcp`, with no sessions.
    ///
    /// It answers requests addressed to loopback or to one of `public_hosts`, and among web pages
    /// only those served from loopback, such as the preview.
    pub fn router(self, public_hosts: &[String]) -> Router {
        let hosts = LOOPBACK.into_iter().chain(public_hosts.iter().map(String::as_str));
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_allowed_hosts(hosts)
            .with_allowed_origins(LOOPBACK.map(|host| format!("http://{host}:*")));
        let sessions = Arc::new(NeverSessionManager::default());
        let mcp = StreamableHttpService::new(move || Ok(self.clone()), sessions, config);
        let cors = CorsLayer::new()
            .allow_origin(AllowOrigin::predicate(|origin, _| {
                Uri::try_from(origin.as_bytes())
                    .is_ok_and(|uri| uri.host().is_some_and(|host| LOOPBACK.contains(&host)))
            }))
            .allow_methods(AllowMethods::mirror_request())
            .allow_headers(AllowHeaders::mirror_request());
        Router::new().route_service("/mcp", mcp).layer(cors)
    }
}
