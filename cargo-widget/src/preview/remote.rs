//! Any MCP server, over Streamable HTTP.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rmcp::{
    ClientLifecycleMode, ClientServiceExt, RoleClient, ServiceError,
    model::{ClientConfig, ClientRequest, CustomRequest, ProtocolVersion},
    service::RunningService,
    transport::StreamableHttpClientTransport,
};
use serde_json::{Value, json};
use tokio::{sync::Mutex, time::timeout};
use widget_protocol::wire::{EXTENSION_ID, MIME_TYPE, method};

use crate::process::RUNTIME;

const MAX_PAGES: usize = 1000;
/// As long as the official SDK waits.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Remote {
    url: String,
    session: Mutex<Option<RunningService<RoleClient, ClientConfig>>>,
}

impl Remote {
    /// It connects when first asked for something.
    pub fn new(url: &str) -> Result<Self> {
        let is_web =
            reqwest::Url::parse(url).is_ok_and(|it| ["http", "https"].contains(&it.scheme()));
        ensure!(is_web, "`{url}` is not a server's URL. Write it like http://127.0.0.1:3001/mcp");
        Ok(Self { url: url.into(), session: Mutex::default() })
    }

    /// Fails now, and not after a long build, if the server is not there.
    pub fn connected(url: &str) -> Result<Self> {
        let remote = Self::new(url)?;
        RUNTIME.block_on(remote.tools())?;
        Ok(remote)
    }

    /// Every page of `tools/list`.
    pub async fn tools(&self) -> Result<Vec<Value>> {
        let (mut tools, mut params) = (Vec::new(), json!({}));
        for _ in 0..MAX_PAGES {
            let page = self.request(method::LIST_TOOLS, params).await?;
            tools.extend(page["tools"].as_array().cloned().unwrap_or_default());
            match page["nextCursor"].as_str() {
                Some(cursor) => params = json!({ "cursor": cursor }),
                None => return Ok(tools),
            }
        }
        Err(anyhow!("the server's tools/list has more than {MAX_PAGES} pages"))
    }

    /// It is sent once. If the connection has failed, the next request makes a new one.
    pub async fn request(&self, method: &str, params: Value) -> Result<Value> {
        let silence = || format!("{} did not answer {method} in {PATIENCE:?}", self.url);
        timeout(PATIENCE, self.send(method, params)).await.ok().with_context(silence)?
    }

    async fn send(&self, method: &str, params: Value) -> Result<Value> {
        let peer = {
            let mut session = self.session.lock().await;
            match &*session {
                Some(session) => session.peer().clone(),
                None => session.insert(self.connect().await?).peer().clone(),
            }
        };
        match peer
            .send_request(ClientRequest::CustomRequest(CustomRequest::new(method, Some(params))))
            .await
        {
            Ok(result) => Ok(json!(result)),
            Err(ServiceError::McpError(error)) => Err(anyhow!("{}", error.message)),
            Err(error) => {
                self.session.lock().await.take();
                Err(anyhow!("{} did not answer: {error}", self.url))
            }
        }
    }

    async fn connect(&self) -> Result<RunningService<RoleClient, ClientConfig>> {
        // Some servers offer their widgets only to a client that says it can show them.
        let config: ClientConfig = serde_json::from_value(json!({
            "protocolVersion": "2025-11-25",
            "capabilities": { "extensions": { EXTENSION_ID: { "mimeTypes": [MIME_TYPE] } } },
            "clientInfo": { "name": "cargo-widget", "version": env!("CARGO_PKG_VERSION") },
        }))?;
        let connect = |mode| {
            config
                .clone()
                .serve_with_lifecycle(StreamableHttpClientTransport::from_uri(&*self.url), mode)
        };
        let connected = match connect(ClientLifecycleMode::Initialize).await {
            Err(first) => connect(ClientLifecycleMode::Discover {
                preferred_versions: vec![ProtocolVersion::V_2026_07_28],
            })
            .await
            .or(Err(first)),
            connected => connected,
        };
        connected.map_err(|error| anyhow!("{error}")).with_context(|| format!("cannot connect to {}. Check that it is running, needs no sign-in, and that the path is right", self.url))
    }
}
