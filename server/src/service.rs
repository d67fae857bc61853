//! Tools and pages as rmcp sees them.

use std::{sync::Arc, time::Duration};

use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};
use serde_json::json;
use widget_protocol::{
    Visibility,
    wire::{EXTENSION_ID, MIME_TYPE},
};

use crate::{
    Context, Site, ToolError, User, audience::Audience, beside::Beside, call::Supervisor,
    dist::Page, route::Route,
};

/// A page's URI has its hash, but its `_meta` may change with the server's settings.
const PAGE_LIFETIME: Duration = Duration::from_hours(24);

type Request = RequestContext<RoleServer>;
type Cursor = Option<PaginatedRequestParams>;

/// A started server: an rmcp handler that is cheap to clone.
#[derive(Clone)]
pub(crate) struct Service(pub Arc<Shared>);

pub(crate) struct Shared {
    pub info: ServerConfig,
    /// Each route, and how it is listed.
    pub tools: Vec<(Arc<Route>, Tool)>,
    pub pages: Vec<Page>,
    pub beside: Option<Arc<dyn Beside>>,
    pub supervisor: Supervisor,
    pub audience: Audience,
    #[cfg(feature = "auth")]
    pub auth: Option<crate::auth::Auth>,
    pub has_sign_in: bool,
    pub site: Site,
    pub web_pages: axum::Router<Site>,
}

impl Shared {
    pub fn info(
        identity: Implementation,
        instructions: Option<String>,
        beside: Option<&dyn Beside>,
    ) -> ServerConfig {
        let mut capabilities =
            ServerCapabilities::builder().enable_tools().enable_resources().build();
        let apps = JsonObject::from_iter([("mimeTypes".into(), json!([MIME_TYPE]))]);
        capabilities.extensions = Some([(EXTENSION_ID.into(), apps)].into());
        if let Some(theirs) = beside.map(|it| it.info().capabilities) {
            // No stream is kept open on which to say that a list has changed.
            capabilities.prompts = theirs.prompts.map(|_| PromptsCapability::default());
            capabilities.completions = theirs.completions;
        }
        let mut info = ServerConfig::new(capabilities).with_server_info(identity);
        info.instructions = instructions;
        info
    }

    pub fn listed(route: Route) -> (Arc<Route>, Tool) {
        let mut tool: Tool = serde_json::from_value(json!(route.definition))
            .expect("a ToolDefinition has the shape of MCP's Tool");
        tool.icons = Some(route.icons.clone()).filter(|icons| !icons.is_empty());
        (Arc::new(route), tool)
    }

    pub fn route(&self, name: &str) -> Option<&Arc<Route>> {
        self.tools.iter().map(|(route, _)| route).find(|route| route.name == name)
    }

    pub async fn is_healthy(&self) -> bool {
        #[cfg(feature = "store")]
        if let Some(database) = &self.site.database {
            return database.is_healthy().await;
        }
        true
    }

    /// The handler beside ours, if it has this capability.
    fn beside_with(&self, has: fn(ServerCapabilities) -> bool) -> Option<Arc<dyn Beside>> {
        self.beside.clone().filter(|beside| has(beside.info().capabilities))
    }

    /// As [`Shared::beside_with`], for more than a list. With sign-in on, that needs a user.
    fn guarded_beside(
        &self,
        has: fn(ServerCapabilities) -> bool,
        request: &Request,
        missing: ErrorData,
    ) -> Result<Arc<dyn Beside>, ErrorData> {
        let beside = self.beside_with(has).ok_or_else(|| refused(missing))?;
        if self.lacks_user(request) {
            #[cfg(feature = "auth")]
            self.auth.iter().for_each(|auth| auth.ask_to_sign_in(request));
            return Err(ErrorData::invalid_request("Sign in first.", None));
        }
        Ok(beside)
    }

    fn lacks_user(&self, request: &Request) -> bool {
        self.has_sign_in && User::of(request).is_none()
    }

    fn timeout(&self) -> Duration {
        self.supervisor.timeout
    }
}

/// The error's message may quote the request, so the log gets only its code.
fn refused(error: ErrorData) -> ErrorData {
    tracing::warn!(
        reason = "no such tool, resource or method for this client",
        code = error.code.0,
        "refused"
    );
    error
}

fn is_first(cursor: &Cursor) -> bool {
    cursor.as_ref().is_none_or(|it| it.cursor.is_none())
}

impl ServerHandler for Service {
    fn get_info(&self) -> ServerConfig {
        self.0.info.clone()
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.0.tools.iter().find(|(route, _)| route.name == name).map(|(_, tool)| tool.clone())
    }

    async fn list_tools(
        &self,
        cursor: Cursor,
        request: Request,
    ) -> Result<ListToolsResult, ErrorData> {
        let (is_first, shows_widgets) =
            (is_first(&cursor), self.0.audience.shows_widgets(&request));
        let mut list = match self.0.beside_with(|it| it.tools.is_some()) {
            Some(beside) => beside.list_tools(cursor, request, self.0.timeout()).await?,
            None => ListToolsResult::default(),
        };
        list.tools.retain(|theirs| self.0.route(&theirs.name).is_none());
        let is_offered =
            |route: &Route| shows_widgets || route.info.visibility != Visibility::AppOnly;
        let ours = self.0.tools.iter().filter(|(route, _)| is_first && is_offered(route));
        list.tools.splice(..0, ours.map(|(_, tool)| tool.clone()));
        Ok(list)
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        request: Request,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(route) = self.0.route(&params.name) else {
            let unknown = ErrorData::invalid_params(format!("Unknown tool: {}", params.name), None);
            let beside = self.0.guarded_beside(|it| it.tools.is_some(), &request, unknown)?;
            return beside.call_tool(params, request, self.0.timeout()).await;
        };
        if route.info.visibility == Visibility::AppOnly && !self.0.audience.shows_widgets(&request)
        {
            let why = format!(
                "{} is for widgets alone, and this client has not declared {EXTENSION_ID}.",
                route.name
            );
            return Err(refused(ErrorData::invalid_params(why, None)));
        }
        let cx = Context::of_request(request, route.name, self.0.site.clone());
        #[cfg(feature = "auth")]
        if let Some(refusal) = self.0.auth.as_ref().and_then(|auth| auth.refusal(route, &cx)) {
            return Ok(refusal.into());
        }
        let arguments = params.arguments.unwrap_or_default().into();
        let outcome = self.0.supervisor.call(route.clone(), arguments, cx).await;
        Ok(outcome.unwrap_or_else(ToolError::into_wire).into())
    }

    async fn list_resources(
        &self,
        cursor: Cursor,
        request: Request,
    ) -> Result<ListResourcesResult, ErrorData> {
        let is_first = is_first(&cursor);
        let beside = self.0.beside_with(|it| it.resources.is_some());
        // The list may name a user's own things.
        let mut list = match beside.filter(|_| !self.0.lacks_user(&request)) {
            Some(beside) => beside.list_resources(cursor, request, self.0.timeout()).await?,
            None => ListResourcesResult::default(),
        };
        let ours = self.0.pages.iter().filter(|_| is_first).map(|Page { entry, html }| {
            Resource::new(&entry.uri, &entry.name)
                .with_description(&entry.description)
                .with_mime_type(&entry.mime_type)
                .with_size(html.len() as u64)
                .with_meta(MetaObject(entry.meta.clone()))
        });
        list.resources.splice(..0, ours);
        Ok(list)
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        request: Request,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let uri = &params.uri;
        let Some(Page { entry, html }) = self.0.pages.iter().find(|it| it.answers_to(uri)) else {
            let unknown = ErrorData::resource_not_found(
                format!("Unknown resource: {uri}"),
                Some(json!({ "uri": uri })),
            );
            let beside = self.0.guarded_beside(|it| it.resources.is_some(), &request, unknown)?;
            return beside.read_resource(params, request, self.0.timeout()).await;
        };
        let must_read_again = self.0.audience.note_page_read(&request);
        let contents = ResourceContents::text(html, uri)
            .with_mime_type(&entry.mime_type)
            .with_meta(MetaObject(entry.meta.clone()));
        let result = ReadResourceResult::new(vec![contents]);
        // An older hash stands for whichever page is current.
        let lifetime =
            if *uri == entry.uri && !must_read_again { PAGE_LIFETIME } else { Duration::ZERO };
        let scope =
            if User::of(&request).is_some() { CacheScope::Private } else { CacheScope::Public };
        Ok(result.with_ttl_ms(lifetime.as_millis() as u64).with_cache_scope(scope).into())
    }

    async fn list_resource_templates(
        &self,
        cursor: Cursor,
        request: Request,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        match self.0.beside_with(|it| it.resources.is_some()) {
            Some(beside) => beside.list_resource_templates(cursor, request, self.0.timeout()).await,
            None => Ok(ListResourceTemplatesResult::default()),
        }
    }

    async fn list_prompts(
        &self,
        cursor: Cursor,
        request: Request,
    ) -> Result<ListPromptsResult, ErrorData> {
        let beside = self.0.beside_with(|it| it.prompts.is_some());
        let beside = beside.ok_or_else(ErrorData::method_not_found::<ListPromptsRequestMethod>)?;
        beside.list_prompts(cursor, request, self.0.timeout()).await
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        request: Request,
    ) -> Result<GetPromptResponse, ErrorData> {
        let missing = ErrorData::method_not_found::<GetPromptRequestMethod>();
        let beside = self.0.guarded_beside(|it| it.prompts.is_some(), &request, missing)?;
        beside.get_prompt(params, request, self.0.timeout()).await
    }

    async fn complete(
        &self,
        params: CompleteRequestParams,
        request: Request,
    ) -> Result<CompleteResult, ErrorData> {
        let missing = ErrorData::method_not_found::<CompleteRequestMethod>();
        let beside = self.0.guarded_beside(|it| it.completions.is_some(), &request, missing)?;
        beside.complete(params, request, self.0.timeout()).await
    }
}
