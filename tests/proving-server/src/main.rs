//! Tools that fail, hang, count and need scopes. `$VARIANT` picks another way to start.

mod calls;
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

fn main() -> ExitCode {
    let server = Server::new("proving").merge(calls::server()).merge(state::server());
    match std::env::var("VARIANT").as_deref() {
        Ok("scoped") => server.tool(guarded).run(),
        Ok("twins") => server.merge(calls::server()).run(),
        Ok("nested") => nested(server),
        _ => server.run(),
    }
}

#[tokio::main]
async fn nested(server: Server) -> ExitCode {
    let mut settings = Settings::default();
    settings.database = Settings::from_env().unwrap().database;
    let app = axum::Router::new()
        .route("/", axum::routing::get("the app's own page"))
        .nest("/chat", server.router(settings).await.unwrap());
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    eprintln!("proving is serving http://{}/chat/mcp", listener.local_addr().unwrap());
    axum::serve(listener, app.into_make_service_with_connect_info::<SocketAddr>()).await.unwrap();
    ExitCode::SUCCESS
}
