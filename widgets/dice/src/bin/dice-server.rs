//! The dice app alone, with neither the store nor sign-in.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    dice::server().run()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
