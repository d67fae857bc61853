//! Serves all the example apps together.

use widget_server::Server;

fn main() -> std::process::ExitCode {
    Server::new("gallery")
        .version(env!("CARGO_PKG_VERSION"))
        .merge(dice::server())
        .merge(tasks::server())
        .run()
}
