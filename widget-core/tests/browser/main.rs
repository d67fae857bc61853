//! The hooks and the host handle, in a browser, against the simulated host.

#![cfg(target_arch = "wasm32")]

mod context;
mod conversation;
mod decode;
mod extensions;
mod latest_result;
mod locale;
mod server_data;
mod size;
mod state;
mod tools;

use std::{cell::Cell, rc::Rc};

use widget_core::Host;
use widget_host::{Profile, TestHost};

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Mounts an empty view that calls `hooks`, and gives what they returned.
async fn hooks<T: 'static>(host: &TestHost, hooks: impl FnOnce() -> T + 'static) -> T {
    let returned = Rc::new(Cell::new(None));
    let slot = returned.clone();
    host.mount(|| widget_core::mount(move || slot.set(Some(hooks())))).await;
    returned.take().unwrap()
}

/// A host, and the view's handle to it.
async fn connect(host: TestHost) -> (TestHost, Host) {
    let view = hooks(&host, widget_core::use_host).await;
    (host, view)
}

fn strict() -> TestHost {
    TestHost::new(Profile::Strict)
}
