//! Streamable HTTP. A request passes the address check, sign-in, the rate limit and the body's
//! limits, in that order, and then rmcp has it.

pub(crate) mod address;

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
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};

use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};

pub(crate) use self::listen::listen;
use self::rate::RateLimit;
use crate::{
    Settings,
    caller::Caller,
    message::{Fault, Message},
    service::Service,
};

const SESSION: HeaderName = HeaderName::from_static("mcp-session-id");

const READ_TIMEOUT: Duration = Duration::from_secs(30);

struct Gate {
    service: Service,
    settings: Settings,
    rate: RateLimit,
    mcp: StreamableHttpService<Service, NeverSessionManager>,
}

/// A request that is turned away, as a JSON-RPC error.
pub(crate) struct Refusal {
    status: StatusCode,
    fault: Fault,
    header: Option<(HeaderName, String)>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self::of(status, Fault::invalid(message))
    }

    fn of(status: StatusCode, fault: Fault) -> Self {
        Self { status, fault, header: None }
    }

    pub fn with_header(self, name: HeaderName, value: String) -> Self {
        Self { header: Some((name, value)), ..self }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let error = self.fault.report(None);
        (self.status, self.header.map(|header| [header]), json_body(&error)).into_response()
    }
}

pub(crate) fn json_body(value: &serde_json::Value) -> impl IntoResponse + use<> {
    ([(header::CONTENT_TYPE, "application/json")], value.to_string())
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

    let origins = gate.clone();
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |origin, _| {
            address::allows_origin(&origins.settings, origin)
        }))
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([SESSION, header::WWW_AUTHENTICATE, header::RETRY_AFTER]);
    let pages =
        gate.service.0.web_pages.clone().layer(from_fn_with_state(gate.clone(), guard_page));
    let pages = pages.with_state(gate.service.0.site.clone());
    router.layer(cors).with_state(gate).merge(pages)
}

async fn guard_page(
    State(gate): State<Arc<Gate>>,
    request: Request,
    page: Next,
) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    address::check(&gate.settings, &head)?;
    gate.rate.check(&address::of_client(&gate.settings, &head))?;
    let body = read_body(body, gate.settings.max_body).await?;
    Ok(page.run(Request::from_parts(head, body.into())).await)
}

async fn serve_mcp(State(gate): State<Arc<Gate>>, request: Request) -> Result<Response, Refusal> {
    let (mut head, body) = request.into_parts();
    address::check(&gate.settings, &head)?;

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
    #[cfg(feature = "auth")]
    let challenge = caller.challenge.clone();
    head.extensions.insert(caller);
    let mut response =
        gate.mcp.handle(Request::from_parts(head, Body::from(bytes))).await.map(Body::new);

    match message.method.as_deref() {
        // Nothing is stored under this id, so any instance can serve the next request. It only lets
        // a cancellation find its call.
        Some("initialize") => {
            let id = HeaderValue::from_str(&format!("{:032x}", rand::random::<u128>()));
            response.headers_mut().extend(id.ok().map(|id| (SESSION, id)));
        }
        #[cfg(feature = "auth")]
        Some(widget_protocol::wire::method::LIST_TOOLS) if gate.service.0.auth.is_some() => {
            response = crate::auth::lift_security_schemes(response).await;
        }
        #[cfg(feature = "auth")]
        Some(widget_protocol::wire::method::CALL_TOOL) => challenge.take()?,
        _ => {}
    }
    Ok(response)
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
        false => (StatusCode::SERVICE_UNAVAILABLE, "the database is unavailable\n"),
    }
}
