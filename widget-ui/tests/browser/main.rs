//! The components against the simulated host. What needs real keys or pointers is in `tests/e2e`.

#![cfg(target_arch = "wasm32")]

mod content;
mod controls;
mod data;
mod feedback;

use leptos::prelude::IntoView;
use widget_host::{Profile, TestHost};

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

async fn show<V: IntoView + 'static>(view: impl FnOnce() -> V + 'static) -> TestHost {
    TestHost::new(Profile::Strict).mount(|| widget_core::mount(view)).await
}

/// A signal that outlives any view.
fn signal<T: Send + Sync + 'static>(value: T) -> leptos::prelude::ArcRwSignal<T> {
    leptos::prelude::ArcRwSignal::new(value)
}
