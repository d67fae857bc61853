//! Starting a widget.

use leptos::prelude::*;

use crate::{
    Host,
    browser::page::{self, Page},
    session::Session,
};

/// Connects to the host and shows `view`. Call it from the widget's `main`.
///
/// ```no_run
/// # use leptos::prelude::*;
/// widget_core::mount(|| view! { <p>"Hello"</p> });
/// ```
///
/// From here on the document follows the host's theme, and the host follows the content's height.
/// If the view panics, the page shows the result's text and the panic's message.
pub fn mount<V: IntoView + 'static>(view: impl FnOnce() -> V + 'static) {
    if Page::get().is_some() {
        std::panic::set_hook(Box::new(|panic| {
            if let Some(page) = Page::get() {
                page.fail(&panic.to_string());
            }
        }));
    }
    let session = Session::start();
    let mounted = mount_to(page::container(), move || {
        Host::install(session);
        view()
    });
    // The view stays on screen until the host removes the frame, even after teardown.
    mounted.forget();
}
