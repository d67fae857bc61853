//! Tools and pages as rmcp sees them.

use std::sync::Arc;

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
use widget_protocol::{
    ToolDefinition,
    wire::{EXTENSION_ID, MIME_TYPE},
};

use crate::{dist::Page, route::Route};

/// A checked [`Server`](crate::Server) with its pages: an rmcp handler that is cheap to clone.
#[derive(Clone)]
pub struct Service(Arc<Shared>);

struct Shared {
    info: ServerConfig,
    routes: Vec<Route>,
    tools: Vec<Tool>,
    pages: Vec<Page>,
}

impl Service {
    pub(crate) fn new(name: String, version: String, routes: Vec<Route>, pages: Vec<Page>) -> Self {
        let mut capabilities =
            ServerCapabilities::builder().enable_tools().enable_resources().build();
        let apps = JsonObject::from_iter([("mimeTypes".into(), json!([MIME_TYPE]))]);
        capabilities.extensions = Some([(EXTENSION_ID.into(), apps)].into());
        let info =
            ServerConfig::new(capabilities).with_server_info(Implementation::new(name, version));
        let tools = routes.iter().map(|route| rmcp_tool(&route.definition)).collect();
        Self(Arc::new(Shared { info, routes, tools, pages }))
    }
}

fn rmcp_tool(definition: &ToolDefinition) -> Tool {
    serde_json::from_value(json!(definition)).expect("a ToolDefinition has the shape of MCP's Tool")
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
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(route) = self.0.routes.iter().find(|it| it.definition.name == request.name) else {
            return Err(ErrorData::invalid_params(format!("Unknown tool: {}", request.name), None));
        };
        Ok(route.call(request.arguments.unwrap_or_default().into()).await.into())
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
