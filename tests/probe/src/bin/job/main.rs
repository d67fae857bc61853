//! Follows the proving server's long job.

use widget_protocol::{Job, data, tool};

/// Bake for some seconds.
#[tool(output = Job<Loaf>, widget = "job")]
struct Bake {
    seconds: u32,
}

#[data]
struct Loaf {
    seconds: u32,
}

#[cfg(target_arch = "wasm32")]
fn main() {
    use leptos::prelude::*;

    widget_core::mount(|| {
        let job = widget_core::use_job::<Bake>();
        let words =
            |job: Job<Loaf>| format!("{:?} {} {:?}", job.status, job.progress as u32, job.result);
        view! {
            <p id="job">{move || job.get().map(words)}</p>
            <button on:click=move |_| job.start(Bake { seconds: 600 })>"Start"</button>
            <button on:click=move |_| job.cancel()>"Cancel"</button>
        }
    });
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    widget_protocol::Widget::new("A job.").tool::<Bake>().export();
}
