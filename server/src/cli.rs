//! A server as a program: flags, logs and transports.

use std::{
    net::{IpAddr, SocketAddr},
    path::PathBuf,
    process::ExitCode,
};

use axum::serve::ListenerExt;
use clap::Parser;
use rmcp::ServiceExt;
use tokio::net::TcpListener;

use crate::{Server, Service, StartError};

/// An MCP server, over Streamable HTTP at /mcp or over stdio.
#[derive(Parser)]
struct Options {
    /// The port to listen on; 0 takes any free one
    #[arg(long, env = "PORT", default_value_t = 3001)]
    port: u16,
    /// The address to listen on
    #[arg(long, env = "WIDGET_HOST", default_value = "127.0.0.1")]
    host: IpAddr,
    /// A name that clients reach this server by, such as a tunnel's
    #[arg(long, env = "WIDGET_PUBLIC_HOST", value_name = "NAME", value_delimiter = ',')]
    public_host: Vec<String>,
    /// Serve one client on standard input and output
    #[arg(long)]
    stdio: bool,
    /// The folder that `cargo widget build` wrote
    #[arg(long, env = "WIDGET_DIST", default_value = "dist")]
    dist: PathBuf,
}

impl Server {
    /// Serves as the command line says (see `--help`) until interrupted. Call it from `main`.
    #[tokio::main]
    pub async fn run(self) -> ExitCode {
        let options = Options::parse();
        // Standard output may be the transport. An app that has set up its own logging keeps it.
        _ = tracing_subscriber::fmt()
            .with_writer(std::io::stderr)
            .with_max_level(tracing::Level::WARN)
            .try_init();
        match self.serve(options).await {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
        }
    }

    async fn serve(self, options: Options) -> Result<(), StartError> {
        let name = self.name.clone();
        let service = self.build(&options.dist)?;
        if options.stdio {
            serve_stdio(service).await
        } else {
            serve_http(service, &name, options).await
        }
    }
}

async fn serve_stdio(service: Service) -> Result<(), StartError> {
    let running = service.serve(rmcp::transport::stdio()).await.map_err(transport_failed)?;
    running.waiting().await.map(drop).map_err(transport_failed)
}

async fn serve_http(service: Service, name: &str, options: Options) -> Result<(), StartError> {
    let address = SocketAddr::new(options.host, options.port);
    let cannot_listen = |source| StartError::Listen { address, source };
    let listener = TcpListener::bind(address).await.map_err(cannot_listen)?;
    eprintln!("{name} is serving http://{}/mcp", listener.local_addr().map_err(cannot_listen)?);
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    axum::serve(listener, service.router(&options.public_host))
        .with_graceful_shutdown(async { _ = tokio::signal::ctrl_c().await })
        .await
        .map_err(transport_failed)
}

fn transport_failed(error: impl std::fmt::Display) -> StartError {
    StartError::Transport(error.to_string())
}
