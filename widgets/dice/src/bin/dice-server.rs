//! The dice app alone, with neither the store nor sign-in.

#[widget_protocol::server_only]
fn main() -> std::process::ExitCode {
    dice::server().run()
}
