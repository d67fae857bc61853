//! Tools and pages as rmcp sees them.

use std::sync::Arc;

use axum::http::request::Parts;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, Implementation, JsonObject, ListResourcesResult,
        ListToolsResult, MetaObject, PaginatedRequestParams, ReadResourceRequestParams,
        ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, ServerCapabilities,
        ServerConfig, Tool,
    },
    service::RequestContext,
};
use serde_json::json;
use widget_protocol::wire::{EXTENSION_ID, MIME_TYPE};

use crate::{
    Context, Site, call::Supervisor, caller::Caller, context::Call, dist::Page, route::Route,
};

/// A started server: an rmcp handler that is cheap to clone.
#[derive(Clone)]
pub(crate) struct Service(pub Arc<Shared>);

pub(crate) struct Shared {
    pub info: ServerConfig,
    pub tools: Vec<Tool>,
    pub routes: Vec<Arc<Route>>,
    pub pages: Vec<Page>,
    pub supervisor: Supervisor,
    #[cfg(feature = "auth")]
    pub auth: Option<crate::auth::Auth>,
    pub site: Site,
    pub web_pages: axum::Router<Site>,
}

impl Shared {
    pub fn info(name: String, version: String) -> ServerConfig {
        let mut capabilities =
            ServerCapabilities::builder().enable_tools().enable_resources().build();
        let apps = JsonObject::from_iter([("mimeTypes".into(), json!([MIME_TYPE]))]);
        capabilities.extensions = Some([(EXTENSION_ID.into(), apps)].into());
        ServerConfig::new(capabilities).with_server_info(Implementation::new(name, version))
    }

    pub async fn is_healthy(&self) -> bool {
        #[cfg(feature = "store")]
        if let Some(database) = &self.site.database {
            return database.ping().await.is_ok();
        }
        true
    }

    pub fn tool(route: &Route) -> Tool {
        serde_json::from_value(json!(route.definition))
            .expect("a ToolDefinition has the shape of MCP's Tool")
    }
}

impl ServerHandler for Service {
    fn get_info(&self) -> ServerConfig {
        self.0.info.clone()
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.0.tools.iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.0.tools.clone()))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(route) = self.0.routes.iter().find(|it| it.name == params.name) else {
            return Err(ErrorData::invalid_params(format!("Unknown tool: {}", params.name), None));
        };
        let caller =
            request.extensions.get::<Parts>().and_then(|http| http.extensions.get::<Caller>());
        let cx = Context(Arc::new(Call {
            caller: caller.cloned().unwrap_or_default(),
            request,
            progressed: Default::default(),
            #[cfg(feature = "store")]
            tool: route.name,
            site: self.0.site.clone(),
        }));
        #[cfg(feature = "auth")]
        if let Some(refusal) = self.0.auth.as_ref().and_then(|auth| auth.refusal(route, &cx)) {
            return Ok(refusal.into());
        }
        let arguments = params.arguments.unwrap_or_default().into();
        Ok(self.0.supervisor.call(route.clone(), arguments, cx).await.into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let resources = self.0.pages.iter().map(|Page { entry, html }| {
            Resource::new(&entry.uri, &entry.name)
                .with_description(&entry.description)
                .with_mime_type(&entry.mime_type)
                .with_size(html.len() as u64)
                .with_meta(MetaObject(entry.meta.clone()))
        });
        Ok(ListResourcesResult::with_all_items(resources.collect()))
    }

    async fn read_resource(
        &self,
        ReadResourceRequestParams { uri, .. }: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let Some(Page { entry, html }) = self.0.pages.iter().find(|it| it.answers_to(&uri)) else {
            let message = format!("Unknown resource: {uri}");
            return Err(ErrorData::resource_not_found(message, Some(json!({ "uri": uri }))));
        };
        let contents = ResourceContents::text(html, uri)
            .with_mime_type(&entry.mime_type)
            .with_meta(MetaObject(entry.meta.clone()));
        Ok(ReadResourceResult::new(vec![contents]).into())
    }
}
