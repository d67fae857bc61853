//! An OAuth 2.1 resource server: who a token is, and what they may call.

mod issuer;

use std::sync::{Arc, Mutex, PoisonError};

use axum::{
    Router,
    body::Body,
    http::{HeaderMap, StatusCode, header},
    response::Response,
    routing::get,
};
use rmcp::model::CallToolResult;
use serde_json::{Value, json};

use self::issuer::{Issuer, Rejection};
use crate::{
    Context, Settings, StartError, ToolError,
    caller::Caller,
    http::{Refusal, json_body},
    route::Route,
};

const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";
const SCHEMES: &str = "securitySchemes";

pub(crate) struct Auth {
    issuer: Issuer,
    /// This server's URL.
    resource: String,
    /// Every scope that some tool needs.
    scopes: Vec<&'static str>,
    /// Some tool works without sign-in, so a client without a token may connect.
    admits_anonymous: bool,
}

/// Lets the check of a tool's scopes, which runs inside rmcp, set the HTTP response.
#[derive(Clone, Default)]
pub(crate) struct ChallengeSlot(Arc<Mutex<Option<Refusal>>>);

impl ChallengeSlot {
    pub fn take(&self) -> Result<(), Refusal> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }
}

impl Auth {
    /// Gives `None` if sign-in is off. Otherwise it writes each tool's security schemes.
    pub fn set_up(settings: &Settings, routes: &mut [Route]) -> Result<Option<Self>, StartError> {
        let Some(issuer) = &settings.issuer else { return Ok(None) };
        let resource = settings.endpoint();
        let issuer = Issuer::new(issuer, settings.audience.as_ref().unwrap_or(&resource))
            .map_err(StartError::SignIn)?;

        let mut scopes = Vec::new();
        for Route { info, definition, .. } in routes.iter_mut() {
            let without = info.anonymous.then(|| json!({ "type": "noauth" }));
            let schemes =
                without.into_iter().chain([json!({ "type": "oauth2", "scopes": info.scopes })]);
            definition.meta.insert(SCHEMES.into(), schemes.collect());
            scopes.extend(info.scopes);
        }
        scopes.sort_unstable();
        scopes.dedup();
        let admits_anonymous = routes.iter().any(|route| route.info.anonymous);
        Ok(Some(Self { issuer, resource, scopes, admits_anonymous }))
    }

    /// RFC 9728's metadata, at both places where clients look.
    pub fn metadata_routes<S: Clone + Send + Sync + 'static>(&self) -> Router<S> {
        let metadata = json!({
            "resource": self.resource,
            "authorization_servers": [self.issuer.id],
            "scopes_supported": self.scopes,
            "bearer_methods_supported": ["header"],
        });
        let serve = get(async move || json_body(&metadata));
        Router::new()
            .route(METADATA_PATH, serve.clone())
            .route(&format!("{METADATA_PATH}/mcp"), serve)
    }

    /// Makes the caller the token's user. A bad token is refused even where none would do.
    pub async fn sign_in(&self, headers: &HeaderMap, caller: &mut Caller) -> Result<(), Refusal> {
        let refuse = |status, error, why: &str| self.challenge(status, error, why, &self.scopes);
        let Some(authorization) = headers.get(header::AUTHORIZATION) else {
            return if self.admits_anonymous {
                Ok(())
            } else {
                Err(refuse(StatusCode::UNAUTHORIZED, None, "Sign in first."))
            };
        };
        let token = authorization.to_str().ok().and_then(|text| text.split_once(' '));
        let Some((_, token)) = token.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        else {
            return Err(refuse(
                StatusCode::BAD_REQUEST,
                Some("invalid_request"),
                "Send a Bearer token.",
            ));
        };
        let user = self.issuer.verify(token.trim()).await.map_err(|rejection| match rejection {
            Rejection::Invalid(why) => refuse(StatusCode::UNAUTHORIZED, Some("invalid_token"), why),
            Rejection::NoKeys => Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "The issuer's keys cannot be fetched. Try again soon.",
            ),
        })?;
        caller.name = format!("user {}", user.id);
        caller.user = Some(user);
        Ok(())
    }

    /// The answer to a caller who may not call this tool.
    pub fn refusal(&self, route: &Route, cx: &Context) -> Option<CallToolResult> {
        let needed = route.info.scopes;
        let is_held =
            |scope: &str| cx.user().is_some_and(|user| user.scopes.iter().any(|it| it == scope));
        let (status, error, why) = match cx.user() {
            None if route.info.anonymous => return None,
            None => (StatusCode::UNAUTHORIZED, None, "Sign in to use this tool."),
            Some(_) if needed.iter().all(|scope| is_held(scope)) => {
                return None;
            }
            Some(_) => (
                StatusCode::FORBIDDEN,
                Some("insufficient_scope"),
                "Sign in again, and allow what this tool needs.",
            ),
        };
        // A client asks for exactly these, so they include what it already has here.
        let scopes: Vec<&str> =
            self.scopes.iter().copied().filter(|it| needed.contains(it) || is_held(it)).collect();

        // A client that speaks OpenAI's extensions takes the challenge in a result. Others take a status.
        if cx.0.request.meta.keys().any(|key| key.starts_with("openai/")) {
            tracing::warn!(tool = route.name, reason = why, "refused");
        } else {
            let slot = &cx.0.caller.challenge.0;
            *slot.lock().unwrap_or_else(PoisonError::into_inner) =
                Some(self.challenge(status, error, why, &scopes));
        }
        let mut result = ToolError::new(why).into_wire();
        // In a result, ChatGPT wants an `error` even where there was no token.
        let header = self.challenge_header(error.or(Some("insufficient_scope")), why, &scopes);
        result
            .meta
            .get_or_insert_default()
            .0
            .insert("mcp/www_authenticate".into(), json!([header]));
        Some(result)
    }

    fn challenge(
        &self,
        status: StatusCode,
        error: Option<&str>,
        why: &str,
        scopes: &[&str],
    ) -> Refusal {
        Refusal::new(status, why)
            .with_header(header::WWW_AUTHENTICATE, self.challenge_header(error, why, scopes))
    }

    fn challenge_header(&self, error: Option<&str>, why: &str, scopes: &[&str]) -> String {
        // Beside `/mcp`, so that it is right for a nested router too.
        let base = self.resource.trim_end_matches("/mcp");
        let mut header = format!(r#"Bearer resource_metadata="{base}{METADATA_PATH}/mcp""#);
        if !scopes.is_empty() {
            header += &format!(r#", scope="{}""#, scopes.join(" "));
        }
        if let Some(error) = error {
            header += &format!(r#", error="{error}", error_description="{why}""#);
        }
        header
    }
}

/// ChatGPT reads `securitySchemes` on the tool itself, where rmcp's type has no place for it.
pub(crate) async fn lift_security_schemes(response: Response) -> Response {
    let (mut head, body) = response.into_parts();
    let bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    let Ok(mut reply) = serde_json::from_slice::<Value>(&bytes) else {
        return Response::from_parts(head, Body::from(bytes));
    };
    for tool in
        reply.pointer_mut("/result/tools").and_then(Value::as_array_mut).into_iter().flatten()
    {
        tool[SCHEMES] = tool["_meta"][SCHEMES].clone();
    }
    head.headers.remove(header::CONTENT_LENGTH);
    Response::from_parts(head, Body::from(reply.to_string()))
}
