//! Serves the dice widget from dist/ with plain rmcp.
//! Run: cargo run -p rmcp-example -- [port] [dist]

use std::{env, fs, path::PathBuf, sync::Arc};

use anyhow::Context;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::*,
    service::RequestContext,
    transport::{
        StreamableHttpServerConfig, StreamableHttpService,
        streamable_http_server::session::local::LocalSessionManager,
    },
};
use serde::Deserialize;
use serde_json::{Value, json};

type Ctx = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Result<T> = std::result::Result<T, ErrorData>;

struct Dice {
    tools: Vec<Tool>,
    resource: Resource,
    contents: ResourceContents,
}

impl ServerHandler for Dice {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
    }

    async fn list_tools(&self, _: Page, _: Ctx) -> Result<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(&self, call: CallToolRequestParams, _: Ctx) -> Result<CallToolResponse> {
        let mut roll = Value::from(call.arguments.unwrap_or_default());
        let Some(sides @ 2..) = roll["sides"].as_u64() else {
            let complaint = ContentBlock::text("`sides` must be an integer, at least 2");
            return Ok(CallToolResult::error(vec![complaint]).into());
        };
        if call.name == "roll_dice" {
            roll["value"] = json!(rand::random_range(1..=sides));
        }
        let mut result = CallToolResult::structured(roll);
        if call.name == "render_dice_widget" {
            // The widget saves its state under this secret, so each result needs a new one.
            let id = format!("{:032x}", rand::random::<u128>());
            result.meta.get_or_insert_default().0.insert("widget/instanceId".into(), id.into());
        }
        Ok(result.into())
    }

    async fn list_resources(&self, _: Page, _: Ctx) -> Result<ListResourcesResult> {
        Ok(ListResourcesResult::with_all_items(vec![self.resource.clone()]))
    }

    async fn read_resource(
        &self,
        _: ReadResourceRequestParams,
        _: Ctx,
    ) -> Result<ReadResourceResponse> {
        Ok(ReadResourceResult::new(vec![self.contents.clone()]).into())
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let port: u16 = env::args().nth(1).map_or(Ok(3001), |port| port.parse())?;
    let dist = PathBuf::from(env::args().nth(2).unwrap_or("dist".into()));
    let manifest: Value = serde_json::from_slice(&fs::read(dist.join("manifest.json"))?)?;
    let mut widgets = manifest["widgets"].as_array().into_iter().flatten();
    let mut widget = widgets.find(|it| it["name"] == "dice").context("dice is not built")?.clone();
    widget["text"] = fs::read_to_string(dist.join(String::deserialize(&widget["file"])?))?.into();

    // A manifest entry has MCP's own field names.
    let dice = Arc::new(Dice {
        tools: Vec::deserialize(&widget["tools"])?,
        resource: Resource::deserialize(&widget)?,
        contents: ResourceContents::deserialize(&widget)?,
    });

    let config = StreamableHttpServerConfig::default().enforce_origin_validation();
    let sessions = Arc::new(LocalSessionManager::default());
    let mcp = StreamableHttpService::new(move || Ok(dice.clone()), sessions, config);
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port)).await?;
    eprintln!("dice is serving http://{}/mcp", listener.local_addr()?);
    Ok(axum::serve(listener, axum::Router::new().route_service("/mcp", mcp)).await?)
}
