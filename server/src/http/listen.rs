//! Connections. `axum::serve` has no time-out, so a silent client would hold its socket for ever.

use std::time::Duration;

use axum::{Router, extract::ConnectInfo};
use hyper::{Request, body::Incoming, server::conn::http1, service::Service};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use tokio::net::TcpListener;
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;

/// Longer than load balancers keep an idle connection, so that they are the ones to close it.
const IDLE_TIMEOUT: Duration = Duration::from_secs(75);

const ACCEPT_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// Serves until `stop`, and then until the requests under way have their answers. A client that takes
/// nothing for `write_timeout` is dropped.
pub(crate) async fn listen(
    listener: TcpListener,
    router: Router,
    write_timeout: Duration,
    stop: &CancellationToken,
) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT);
    let connections = GracefulShutdown::new();
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        let (stream, peer) = match accepted {
            Ok(connection) => connection,
            Err(error) if error.kind() == std::io::ErrorKind::ConnectionAborted => continue,
            // Most often the process has run out of file descriptors.
            Err(cause) => {
                tracing::error!(%cause, "cannot accept connections");
                tokio::time::sleep(ACCEPT_AGAIN_AFTER).await;
                continue;
            }
        };
        _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(write_timeout));
        let router = TowerToHyperService::new(router.clone());
        let service = hyper::service::service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            router.call(request)
        });
        tokio::spawn(
            connections.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service)),
        );
    }
    drop(listener);
    connections.shutdown().await;
}
