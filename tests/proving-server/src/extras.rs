//! Awkward arguments, rich results, jobs, and the rest of MCP.

use std::{net::Ipv4Addr, time::Duration};

use serde_json::{Value, json};
use widget_protocol::{Job, data, tool};
use widget_server::{
    Context, Reply, Result, Server, State, ToolError, User,
    rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext},
};

pub fn server() -> Server {
    Server::new("extras")
        .with_jobs()
        .instructions("Prove things.")
        .tool(echo)
        .tool(draw)
        .tool(bake)
        .tool_icon::<Draw>("https://example.com/draw.png")
        .tool_meta::<Draw>("ui", json!({ "extra": 1 }))
        .beside(Rest)
        .with_state("ink")
}

/// Say the arguments back.
#[tool(output = Self, read_only)]
struct Echo {
    count: Option<u32>,
    #[serde(default)]
    ids: Vec<u32>,
    text: Option<String>,
    day: Option<Day>,
    #[serde(default)]
    anything: Value,
    #[serde(flatten)]
    action: Action,
}

#[data]
enum Day {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
}

#[data]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Action {
    Rest,
    Rename { name: String },
    Ping { address: Ipv4Addr },
}

async fn echo(call: Echo) -> Result<Echo> {
    Ok(Reply::new(call))
}

/// Give a picture, a sound, a file and `bytes` of text.
#[tool(output = Drawn, read_only)]
struct Draw {
    bytes: Option<usize>,
}

#[data]
struct Drawn {
    text: String,
}

async fn draw(Draw { bytes }: Draw, State(with): State<&'static str>) -> Result<Draw> {
    Ok(Reply::new(Drawn { text: bytes.map_or(with.into(), |bytes| "x".repeat(bytes)) })
        .image([0x89, b'P'], "image/png")
        .audio(b"RIFF", "audio/wav")
        .resource("file:///a.csv", "a,b", "text/csv")
        .meta("host/key", 1))
}

/// Bake for some seconds, or with none fail.
#[tool(output = Job<Loaf>)]
struct Bake {
    seconds: u32,
}

#[data]
struct Loaf {
    seconds: u32,
}

async fn bake(Bake { seconds }: Bake, cx: Context) -> Result<Bake> {
    let work = move |cx: Context| async move {
        for second in 0..seconds {
            cx.progress(second.into(), Some(seconds.into()), Some("Baking")).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        (seconds > 0).then_some(Loaf { seconds }).ok_or(ToolError::new("It is raw."))
    };
    Ok(Reply::new(cx.start_job(work).await?))
}

struct Rest;

type Request = RequestContext<RoleServer>;
type Answer<R> = std::result::Result<R, ErrorData>;

fn from_json<R: widget_protocol::serde::de::DeserializeOwned>(json: Value) -> Answer<R> {
    Ok(serde_json::from_value(json).unwrap())
}

impl ServerHandler for Rest {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_prompts()
                .enable_resources()
                .enable_tools()
                .build(),
        )
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Request,
    ) -> Answer<ListPromptsResult> {
        from_json(json!({ "prompts": [{ "name": "greet" }] }))
    }

    async fn get_prompt(
        &self,
        _: GetPromptRequestParams,
        request: Request,
    ) -> Answer<GetPromptResponse> {
        let text = format!("Greet {}.", User::of(&request).map_or("anyone", |user| &user.id));
        let messages = json!([{ "role": "user", "content": { "type": "text", "text": text } }]);
        from_json::<GetPromptResult>(json!({ "messages": messages })).map(Into::into)
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        _: Request,
    ) -> Answer<ReadResourceResponse> {
        Ok(ReadResourceResult::new(vec![ResourceContents::text("A note.", params.uri)]).into())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Request,
    ) -> Answer<ListToolsResult> {
        from_json(
            json!({ "tools": [{ "name": "ask", "inputSchema": { "type": "object", "properties": {} } }] }),
        )
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        _: Request,
    ) -> Answer<CallToolResponse> {
        if let Some(answers) = params.input_responses {
            return Ok(CallToolResult::success(vec![ContentBlock::text(
                json!(answers).to_string(),
            )])
            .into());
        }
        let form = json!({ "type": "object", "properties": { "name": { "type": "string" } } });
        let params = json!({ "mode": "form", "message": "Who?", "requestedSchema": form });
        let requests = json!({ "who": { "method": "elicitation/create", "params": params } });
        from_json(json!({ "resultType": "input_required", "inputRequests": requests }))
            .map(CallToolResponse::InputRequired)
    }
}
