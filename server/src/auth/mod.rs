//! An OAuth 2.1 resource server: who a token is, and what they may call.

mod issuer;

use axum::{
    Router,
    body::Body,
    http::{HeaderMap, StatusCode, header},
    response::Response,
    routing::{MethodRouter, get},
};
use rmcp::{RoleServer, model::CallToolResult, service::RequestContext};
use serde_json::{Value, json};
use widget_protocol::{CancelJob, GetJob, Tool};

use self::issuer::{Issuer, Rejection};
use crate::{
    Context, Settings, StartError, ToolError,
    caller::Caller,
    refusal::{Refusal, json_body},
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
    /// Those that a client should ask for at first.
    first_scopes: Vec<String>,
    /// Pairs of a scope and another that it includes.
    hierarchy: Vec<[String; 2]>,
    /// Some tool works without sign-in, so a client without a token may connect.
    admits_anonymous: bool,
}

impl Auth {
    /// Gives `None` if sign-in is off. Otherwise it writes each tool's security schemes.
    pub fn set_up(
        settings: &Settings,
        routes: &mut [Route],
        hierarchy: Vec<[String; 2]>,
    ) -> Result<Option<Self>, StartError> {
        let Some(issuer) = &settings.issuer else { return Ok(None) };
        let resource = settings.endpoint();
        let issuer = Issuer::new(issuer, settings.audience.as_ref().unwrap_or(&resource))
            .map_err(StartError::SignIn)?;

        let mut scopes: Vec<&str> = Vec::new();
        for Route { info, definition, .. } in routes.iter_mut() {
            let without = info.anonymous.then(|| json!({ "type": "noauth" }));
            let schemes =
                without.into_iter().chain([json!({ "type": "oauth2", "scopes": info.scopes })]);
            definition.meta.insert(SCHEMES.into(), schemes.collect());
            scopes.extend(info.scopes);
        }
        scopes.sort_unstable();
        scopes.dedup();
        let mut first_scopes = settings.first_scopes.clone();
        if first_scopes.is_empty() {
            let is_for_reading =
                |scope| routes.iter().any(|it| it.info.read_only && it.info.scopes.contains(scope));
            first_scopes
                .extend(scopes.iter().filter(|it| is_for_reading(it)).map(|it| it.to_string()));
        }
        // A job's tools are open to whoever could start one.
        let is_own =
            |route: &&Route| ![GetJob::<()>::NAME, CancelJob::<()>::NAME].contains(&route.name);
        let admits_anonymous = routes.iter().filter(is_own).any(|route| route.info.anonymous);
        Ok(Some(Self { issuer, resource, scopes, first_scopes, hierarchy, admits_anonymous }))
    }

    /// RFC 9728's metadata, where clients look for that of a resource at `/mcp`, and at its public path.
    pub fn metadata_routes<S: Clone + Send + Sync + 'static>(&self) -> Router<S> {
        let beside = Router::new().route(METADATA_PATH, self.metadata());
        let beside = beside.route(&format!("{METADATA_PATH}/mcp"), self.metadata());
        beside.merge(self.metadata_at_root())
    }

    /// The same at the public path alone, if that is not `/mcp`. It belongs at the site's root.
    pub fn metadata_at_root<S: Clone + Send + Sync + 'static>(&self) -> Router<S> {
        match url::Url::parse(&self.resource).as_ref().map(url::Url::path) {
            Ok("/mcp") | Err(_) => Router::new(),
            Ok(path) => Router::new().route(&format!("{METADATA_PATH}{path}"), self.metadata()),
        }
    }

    fn metadata<S: Clone + Send + Sync + 'static>(&self) -> MethodRouter<S> {
        let mut metadata = json!({
            "resource": self.resource,
            "authorization_servers": [self.issuer.id],
            "bearer_methods_supported": ["header"],
        });
        // Given an empty list, some clients send an empty `scope`, which issuers refuse.
        if !self.first_scopes.is_empty() {
            metadata["scopes_supported"] = json!(self.first_scopes);
        }
        get(async move || json_body(&metadata))
    }

    /// Answers a request that needs a user, and has none, with a challenge.
    pub fn ask_to_sign_in(&self, request: &RequestContext<RoleServer>) {
        let challenge = self.first_challenge(StatusCode::UNAUTHORIZED, None, "Sign in first.");
        Caller::of(request).map(|caller| caller.challenge.replace(Some(challenge)));
    }

    fn first_challenge(&self, status: StatusCode, error: Option<&str>, why: &str) -> Refusal {
        let scopes: Vec<&str> = self.first_scopes.iter().map(String::as_str).collect();
        self.challenge(status, error, why, &scopes)
    }

    /// Makes the caller the token's user. A bad token is refused even where none would do.
    pub async fn sign_in(&self, headers: &HeaderMap, caller: &mut Caller) -> Result<(), Refusal> {
        let refuse = |status, error, why: &str| self.first_challenge(status, error, why);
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
        let mut user =
            self.issuer.verify(token.trim()).await.map_err(|rejection| match rejection {
                Rejection::Invalid(why) => {
                    refuse(StatusCode::UNAUTHORIZED, Some("invalid_token"), why)
                }
                Rejection::NoKeys => Refusal::new(
                    StatusCode::SERVICE_UNAVAILABLE,
                    "The issuer's keys cannot be fetched. Try again soon.",
                ),
            })?;
        while let Some([_, included]) = (self.hierarchy.iter()).find(|[wider, included]| {
            user.scopes.contains(wider) && !user.scopes.contains(included)
        }) {
            user.scopes.push(included.clone());
        }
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
        if cx.0.meta.keys().any(|key| key.starts_with("openai/")) {
            tracing::warn!(tool = route.name, reason = why, "refused");
        } else {
            cx.0.caller.challenge.replace(Some(self.challenge(status, error, why, &scopes)));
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
        // The tools of a handler beside ours have none, and need a user.
        let any_user = || json!([{ "type": "oauth2", "scopes": [] }]);
        tool[SCHEMES] = tool["_meta"].get(SCHEMES).cloned().unwrap_or_else(any_user);
    }
    head.headers.remove(header::CONTENT_LENGTH);
    Response::from_parts(head, Body::from(reply.to_string()))
}
