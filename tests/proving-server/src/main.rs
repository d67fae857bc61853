//! Tools that fail, hang, count and need scopes. `$VARIANT` picks another way to start.

mod calls;
mod collections;
mod extras;
mod state;

use std::{net::SocketAddr, process::ExitCode};

use widget_protocol::tool;
use widget_server::{Reply, Result, Server, Settings};

/// Needs two scopes.
#[tool(output = Self, scopes = ["notes:read", "notes:write"])]
struct Guarded {}

async fn guarded(input: Guarded) -> Result<Guarded> {
    Ok(Reply::new(input))
}

/// Needs one scope.
#[tool(output = Self, read_only, scopes = ["notes:read"])]
struct Peek {}

async fn peek(input: Peek) -> Result<Peek> {
    Ok(Reply::new(input))
}

fn main() -> ExitCode {
    let server = Server::new("proving")
        .merge(calls::server())
        .merge(state::server())
        .merge(collections::server())
        .merge(extras::server());
    match std::env::var("VARIANT").as_deref() {
        Ok("scoped") => server
            .tool(guarded)
            .tool(peek)
            .scope_includes("notes:all", "notes:write")
            .scope_includes("notes:write", "notes:read")
            .run(),
        Ok("storeless") => calls::server().run(),
        Ok("twins") => server.merge(calls::server()).run(),
        Ok("nested") => nested(server),
        _ => server.run(),
    }
}

#[tokio::main]
async fn nested(server: Server) -> ExitCode {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut settings = Settings::from_env().unwrap();
    settings.port = listener.local_addr().unwrap().port();
    let app = axum::Router::new()
        .route("/", axum::routing::get("the app's own page"))
        .merge(server.router_at("/chat", settings).await.unwrap());
    eprintln!("proving is serving http://{}/chat/mcp", listener.local_addr().unwrap());
    axum::serve(listener, app.into_make_service_with_connect_info::<SocketAddr>()).await.unwrap();
    ExitCode::SUCCESS
}
