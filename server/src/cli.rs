//! A server as a program: flags, logs, transports and shutdown.

use std::{net::SocketAddr, process::ExitCode, time::Duration};

use clap::Parser;
use rmcp::ServiceExt;
use tokio::{net::TcpListener, runtime::Runtime};
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

use crate::{Server, Settings, StartError, http, service::Service, stdio::Stdio};

impl Server {
    /// Serves as the flags and environment say (see `--help`). Call it from `main`.
    ///
    /// On SIGINT or SIGTERM it takes no more calls, and lets those that are running finish.
    pub fn run(self) -> ExitCode {
        let settings = Settings::parse();
        start_logging(&settings);
        let served = runtime().map_err(transport_failed).and_then(|runtime| {
            let served = runtime.block_on(self.serve(settings));
            // A read of standard input, or a handler that never yields, must not hold up the exit.
            runtime.shutdown_background();
            served
        });
        served.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        })
    }

    async fn serve(self, mut settings: Settings) -> Result<(), StartError> {
        let stop = stop_signal().map_err(transport_failed)?;
        if settings.stdio {
            let Some(service) =
                stop.run_until_cancelled(self.start(&settings)).await.transpose()?
            else {
                return Ok(());
            };
            return drain(&service, &stop, serve_stdio(service.clone(), &settings, &stop)).await;
        }

        let address = SocketAddr::new(settings.host, settings.port);
        let cannot_listen = |source| StartError::Listen { address, source };
        let listener = TcpListener::bind(address).await.map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        settings.port = address.port();
        let name = self.identity.name.clone();
        let Some(service) = stop.run_until_cancelled(self.start(&settings)).await.transpose()?
        else {
            return Ok(());
        };
        let public = settings.public_url.as_ref().map(|_| format!(" as {}", settings.endpoint()));
        eprintln!("{name} is serving http://{address}/mcp{}", public.unwrap_or_default());

        let serving = async {
            let router = http::router(service.clone(), settings);
            http::listen(listener, router, service.0.supervisor.timeout, &stop).await;
            Ok(())
        };
        drain(&service, &stop, serving).await
    }
}

/// A runtime on which a handler that never yields holds up no other call.
fn runtime() -> std::io::Result<Runtime> {
    // A thread for each call would be surer, and costs half the throughput.
    const SPARE_WORKERS: usize = 16;
    const NUDGE_INTERVAL: Duration = Duration::from_millis(100);

    let workers = std::thread::available_parallelism().map_or(1, usize::from) + SPARE_WORKERS;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()?;
    // If the worker that watches the sockets is the one that blocks, the rest sleep on until woken.
    let handle = runtime.handle().clone();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(NUDGE_INTERVAL);
            handle.spawn(async {});
        }
    });
    Ok(runtime)
}

async fn serve_stdio(
    service: Service,
    settings: &Settings,
    stop: &CancellationToken,
) -> Result<(), StartError> {
    let started =
        stop.run_until_cancelled(service.serve(Stdio::start(settings.max_body, stop))).await;
    let Some(running) = started.transpose().map_err(transport_failed)? else { return Ok(()) };
    running.waiting().await.map(drop).map_err(transport_failed)
}

/// Waits for the transport and then the handlers, but after the signal for one time-out at most.
async fn drain(
    Service(shared): &Service,
    stop: &CancellationToken,
    serving: impl Future<Output = Result<(), StartError>>,
) -> Result<(), StartError> {
    let finished = async {
        let served = serving.await;
        shared.supervisor.tasks.close();
        shared.supervisor.tasks.wait().await;
        #[cfg(feature = "store")]
        if let Some(database) = &shared.site.database {
            database.close().await;
        }
        served
    };
    let deadline = async {
        stop.cancelled().await;
        tokio::time::sleep(shared.supervisor.timeout).await;
        tracing::warn!(calls = shared.supervisor.tasks.len(), "stopping with calls unfinished");
    };
    tokio::select! { served = finished => served, () = deadline => Ok(()) }
}

fn stop_signal() -> std::io::Result<CancellationToken> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);

    let stop = CancellationToken::new();
    let guard = stop.clone().drop_guard();
    tokio::spawn(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        drop(guard);
    });
    Ok(stop)
}

/// To standard error, since standard output may be the transport. An app's own subscriber stays.
fn start_logging(settings: &Settings) {
    // These libraries log whole messages and queries.
    let silenced = ["rmcp", "sqlx", "hyper", "reqwest"].map(|target| (target, LevelFilter::OFF));
    let filter = Targets::new().with_default(settings.log).with_targets(silenced);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let lines = match settings.log_json {
        true => lines.json().flatten_event(true).with_span_list(false).boxed(),
        false => lines.boxed(),
    };
    if tracing_subscriber::registry().with(lines).with(filter).try_init().is_ok() {
        // In the log's own format, and with the call that it happened in.
        std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "panicked")));
    }
}

fn transport_failed(error: impl std::fmt::Display) -> StartError {
    StartError::Transport(error.to_string())
}
