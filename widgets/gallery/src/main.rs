//! Serves all the example apps together.

use std::process::ExitCode;

use widget_server::Server;

fn main() -> ExitCode {
    let payments = match shop::provider::Payments::from_env(None) {
        Ok(payments) => payments,
        Err(why) => {
            eprintln!("error: {why}");
            return ExitCode::FAILURE;
        }
    };
    Server::new("gallery")
        .version(env!("CARGO_PKG_VERSION"))
        .merge(booking::server())
        .merge(dice::server())
        .merge(explorer::server())
        .merge(images::server())
        .merge(kanban::server())
        .merge(listings::server())
        .merge(restaurants::server())
        .merge(shop::server(payments))
        .merge(tasks::server())
        .run()
}
