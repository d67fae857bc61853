//! What the host offers, and what becomes of the view.

use std::rc::Rc;

use leptos::prelude::*;
use widget_protocol::wire::{Feature, method};

use super::{hold, use_host, watch};
use crate::{
    browser,
    session::{Flush, Link, Stage, Topic},
};

/// Whether the host offers a feature, by either route.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let can_upload = use_supports(Feature::UploadFile);
/// view! { <input type="file" hidden=move || !can_upload.get() /> };
/// ```
///
/// Hosts serve tool calls, messages and model context without advertising them, so those count as
/// offered until the host says otherwise.
pub fn use_supports(feature: Feature) -> ReadSignal<bool> {
    watch(Topic::Link, move |session| session.supports(feature))
}

/// Whether the host has answered the handshake, and not yet torn the view down. Requests need not
/// wait for it, and a host with only `window.openai` never sets it.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let (host, connected) = (use_host(), use_connected());
/// let host_version = move || connected.get().then(|| host.info());
/// ```
pub fn use_connected() -> ReadSignal<bool> {
    watch(Topic::Link, |session| session.link.get() == Link::Connected)
}

/// Whether the tab is in front and the view is on screen.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let visible = use_visible();
/// view! { <div class:animated=visible /> };
/// ```
pub fn use_visible() -> ReadSignal<bool> {
    let visible = signal(true);
    hold(browser::watch::visibility(move |now| super::set_if_changed(visible, now)));
    visible.0
}

/// Runs `flush` before the host removes the view. All flushes together get three seconds.
///
/// ```no_run
/// # use widget_core::*;
/// let host = use_host();
/// use_teardown(move || async move { host.log(LogLevel::Info, "closing") });
/// ```
///
/// Saved state, model context and pending mutations are flushed without it. Not every host announces teardown.
pub fn use_teardown<F: Future<Output = ()> + 'static>(flush: impl Fn() -> F + 'static) {
    flush_at(Stage::View, flush);
}

pub(super) fn flush_at<F: Future<Output = ()> + 'static>(
    stage: Stage,
    flush: impl Fn() -> F + 'static,
) {
    let flush: Rc<Flush> = Rc::new(move || Box::pin(flush()));
    use_host().session().flush_at_teardown(stage, &flush);
    hold(Box::new(flush));
}

/// One of the server's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum List {
    Tools,
    Resources,
    Prompts,
}

/// How often the host has said that a list changed.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let (host, changes) = (use_host(), use_list_changes(List::Resources));
/// let resources = LocalResource::new(move || {
///     changes.track();
///     host.list_resources()
/// });
/// ```
pub fn use_list_changes(list: List) -> ReadSignal<u32> {
    let method = match list {
        List::Tools => method::TOOLS_CHANGED,
        List::Resources => method::RESOURCES_CHANGED,
        List::Prompts => method::PROMPTS_CHANGED,
    };
    let changes = RwSignal::new(0);
    super::use_raw_notification(method, move |_| changes.update(|count| *count += 1));
    changes.read_only()
}
