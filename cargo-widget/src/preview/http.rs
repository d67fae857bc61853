//! Serves the preview page at 127.0.0.1, and the sandbox at localhost.
//!
//! The endpoints answer only the first. So a widget, which runs on the second, cannot use them, and
//! neither can any other page.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, State},
    http::{HeaderMap, HeaderName, StatusCode, Uri, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::{get, post},
};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::Stage;
use crate::process::RUNTIME;

/// The bridge's own limit.
const MAX_BODY: usize = 32 << 20;

struct Site {
    stage: Arc<Stage>,
    html: Bytes,
    port: u16,
    /// Any site can link to a page here, and those that run by themselves call tools.
    is_for_people: bool,
}

pub fn listen(port: u16) -> Result<TcpListener> {
    let bound = RUNTIME.block_on(TcpListener::bind(("127.0.0.1", port)));
    bound.with_context(|| {
        format!("cannot listen on port {port}. Choose another with --preview-port")
    })
}

/// Serves the page from now on, and gives its URL.
pub fn serve(listener: TcpListener, html: String, stage: Arc<Stage>) -> Result<String> {
    start(listener, html.into(), stage, true)
}

/// The same on any free port, for our own browser, with the parts of the page that run by themselves.
pub fn serve_headless(stage: Arc<Stage>) -> Result<String> {
    start(listen(0)?, super::html()?.into(), stage, false)
}

fn start(
    listener: TcpListener,
    html: Bytes,
    stage: Arc<Stage>,
    is_for_people: bool,
) -> Result<String> {
    let port = listener.local_addr()?.port();
    let router = Router::new()
        .route("/", get(page))
        .route("/api/{endpoint}", post(api))
        .layer(DefaultBodyLimit::max(MAX_BODY));
    RUNTIME.spawn(
        axum::serve(
            listener,
            router.with_state(Arc::new(Site { stage, html, port, is_for_people })),
        )
        .into_future(),
    );
    Ok(format!("http://127.0.0.1:{port}/"))
}

fn has(headers: &HeaderMap, name: HeaderName, value: &str) -> bool {
    headers.get(name).is_some_and(|it| it == value)
}

async fn page(State(site): State<Arc<Site>>, headers: HeaderMap, uri: Uri) -> Response {
    let own = format!("127.0.0.1:{}", site.port);
    let is_sandbox = uri.query().is_some_and(|query| query.starts_with("sandbox&"));
    let ancestors = match has(&headers, header::HOST, &own) {
        // The sandbox on this origin would run a widget with the page's own rights.
        true if is_sandbox || site.is_for_people && uri.query().is_some() => {
            return Redirect::temporary("/").into_response();
        }
        true => "'none'".into(),
        false if is_sandbox && has(&headers, header::HOST, &format!("localhost:{}", site.port)) => {
            format!("http://{own}")
        }
        false => return Redirect::temporary(&format!("http://{own}/")).into_response(),
    };
    (
        [(header::CONTENT_SECURITY_POLICY, format!("frame-ancestors {ancestors}"))],
        Html(site.html.clone()),
    )
        .into_response()
}

async fn api(
    State(site): State<Arc<Site>>,
    Path(endpoint): Path<String>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let own = format!("127.0.0.1:{}", site.port);
    if !has(&headers, header::HOST, &own)
        || !has(&headers, header::ORIGIN, &format!("http://{own}"))
    {
        return (StatusCode::FORBIDDEN, "This serves only the preview page.").into_response();
    }
    let outcome = match endpoint.as_str() {
        "mcp" => {
            site.stage
                .request(body["method"].as_str().unwrap_or_default(), body["params"].clone())
                .await
        }
        "state" => site.stage.state_after(&body["after"]).await,
        "save" => site.stage.save(body),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    Json(outcome.map_or_else(
        |error| json!({ "error": { "message": format!("{error:#}") } }),
        |result| json!({ "result": result }),
    ))
    .into_response()
}
