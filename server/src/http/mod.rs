//! Streamable HTTP. A request passes the address check, sign-in, the rate limit and the body's
//! limits, in that order, and then rmcp has it.

mod address;
mod listen;
mod rate;

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    body::{Body, Bytes, HttpBody},
    extract::{Request, State},
    http::{HeaderName, HeaderValue, Method, StatusCode, header},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::{any, get},
};
use rmcp::model::RequestId;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde_json::{Value, json};
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};
use widget_protocol::wire::code;

pub(crate) use self::listen::listen;
use self::{address::Target, rate::RateLimit};
use crate::{
    Settings,
    audience::new_session_id,
    caller::Caller,
    message::{Fault, Message, declared_capabilities, error_reply},
    refusal::{Refusal, json_body},
    service::Service,
};

const SESSION: HeaderName = HeaderName::from_static("mcp-session-id");

const EVENT_STREAM: &str = "text/event-stream";

const READ_TIMEOUT: Duration = Duration::from_secs(30);

struct Gate {
    service: Service,
    settings: Settings,
    rate: RateLimit,
    mcp: StreamableHttpService<Service, NeverSessionManager>,
}

pub(crate) fn router(service: Service, settings: Settings) -> Router {
    // The gate checks addresses, so that its refusals can name our settings.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(settings.max_body)
        .disable_allowed_hosts();
    let handler = service.clone();
    let mcp = StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config);
    let gate = Arc::new(Gate { rate: RateLimit::new(settings.rate_limit), service, settings, mcp });

    let router = Router::new().route("/mcp", any(serve_mcp)).route("/health", get(health));
    #[cfg(feature = "auth")]
    let router = router
        .merge(gate.service.0.auth.as_ref().map(|auth| auth.metadata_routes()).unwrap_or_default());

    let cors = cors(gate.settings.clone());
    let pages =
        gate.service.0.web_pages.clone().layer(from_fn_with_state(gate.clone(), guard_page));
    let pages = pages.with_state(gate.service.0.site.clone());
    router.layer(cors).with_state(gate).merge(pages)
}

/// What a server that is nested under a path has at the site's root.
pub(crate) fn root_router(service: &Service, settings: Settings) -> Router {
    #[cfg(feature = "auth")]
    if let Some(auth) = &service.0.auth {
        return auth.metadata_at_root().route_layer(cors(settings));
    }
    _ = (service, settings);
    Router::new()
}

fn cors(settings: Settings) -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |origin, _| {
            address::allows_origin(&settings, origin)
        }))
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([SESSION, header::WWW_AUTHENTICATE, header::RETRY_AFTER])
}

async fn guard_page(
    State(gate): State<Arc<Gate>>,
    request: Request,
    page: Next,
) -> Result<Response, Refusal> {
    let (mut head, body) = request.into_parts();
    address::check(&gate.settings, &head, Target::WebPage)?;
    head.extensions.insert(gate.service.0.site.clone());
    gate.rate.check(&address::of_client(&gate.settings, &head))?;
    let body = read_body(body, gate.settings.max_body).await?;
    Ok(page.run(Request::from_parts(head, body.into())).await)
}

async fn serve_mcp(State(gate): State<Arc<Gate>>, request: Request) -> Result<Response, Refusal> {
    let (mut head, body) = request.into_parts();
    address::check(&gate.settings, &head, Target::Mcp)?;

    let mut caller =
        Caller { name: address::of_client(&gate.settings, &head), ..Caller::default() };
    caller.session = head.headers.get(SESSION).and_then(|it| it.to_str().ok()).map(Into::into);
    #[cfg(feature = "auth")]
    if let Some(auth) = &gate.service.0.auth {
        let signed_in = auth.sign_in(&head.headers, &mut caller).await;
        signed_in.or_else(|refusal| gate.rate.check(&caller.name).and(Err(refusal)))?;
    }
    gate.rate.check(&caller.name)?;
    if head.method != Method::POST {
        return Ok(gate.mcp.handle(Request::from_parts(head, body)).await.map(Body::new));
    }

    let bytes = read_body(body, gate.settings.max_body).await?;
    let message =
        Message::check(&bytes).map_err(|fault| Refusal::of(StatusCode::BAD_REQUEST, fault))?;
    if let Some(request) = message.cancelled_request(&bytes) {
        gate.service.0.supervisor.cancel(&caller, &request);
    }
    // rmcp refuses a client that does not ask for both, though it streams only to report progress.
    let takes_stream =
        |accept: &HeaderValue| accept.to_str().is_ok_and(|it| it.contains(EVENT_STREAM));
    caller.takes_only_json = !head.headers.get_all(header::ACCEPT).iter().any(takes_stream);
    head.headers
        .insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));

    let challenge = caller.challenge.clone();
    head.extensions.insert(caller);
    let request = Request::from_parts(head, Body::from(bytes.clone()));
    let mut response = gate.mcp.handle(request).await.map(Body::new);
    if let Some(refusal) = challenge.replace(None) {
        return Err(refusal.answering(message.id));
    }
    if !response.status().is_success() {
        return Ok(mend_refusal(response, message.id).await);
    }
    match message.method.as_deref() {
        Some("initialize") => {
            let id = new_session_id(&declared_capabilities(&bytes).unwrap_or_default());
            response.headers_mut().extend(HeaderValue::try_from(id).ok().map(|id| (SESSION, id)));
        }
        #[cfg(feature = "auth")]
        Some(widget_protocol::wire::method::LIST_TOOLS) if gate.service.0.auth.is_some() => {
            response = crate::auth::lift_security_schemes(response).await;
        }
        _ => {}
    }
    Ok(response)
}

/// Logs one of rmcp's refusals, and makes it a JSON-RPC error that answers the request.
async fn mend_refusal(response: Response, id: Option<RequestId>) -> Response {
    let (head, body) = response.into_parts();
    let bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    let error = match serde_json::from_slice::<Value>(&bytes) {
        Ok(mut reply) if reply["error"].is_object() => reply["error"].take(),
        _ => json!({ "code": code::INVALID_REQUEST, "message": String::from_utf8_lossy(&bytes) }),
    };
    // Its message may quote the request.
    tracing::warn!(reason = %head.status, code = error["code"].as_i64(), "refused");
    (head.status, json_body(&error_reply(id, error))).into_response()
}

async fn read_body(body: Body, max_bytes: usize) -> Result<Bytes, Refusal> {
    let too_large = || Refusal::of(StatusCode::PAYLOAD_TOO_LARGE, Fault::too_large(max_bytes));
    if body.size_hint().lower() > max_bytes as u64 {
        return Err(too_large());
    }
    let read = tokio::time::timeout(READ_TIMEOUT, axum::body::to_bytes(body, max_bytes)).await;
    let too_slow =
        |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request's body did not come in time.");
    read.map_err(too_slow)?.map_err(|_| too_large())
}

/// Open to any `Host`, since load balancers ask by address. It says nothing but up or down.
async fn health(State(gate): State<Arc<Gate>>) -> (StatusCode, &'static str) {
    match gate.service.0.is_healthy().await {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "the database cannot be read or written\n"),
    }
}
