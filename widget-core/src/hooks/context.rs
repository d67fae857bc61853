//! The host context, a signal per subject. Each has a sensible value where the host says nothing.

use leptos::prelude::*;
use widget_protocol::wire::Theme;

use super::watch;
use crate::{Json, bridge::Payload, browser::window, session::Topic};

fn watch_context<T: PartialEq + Send + Sync + 'static>(read: fn(&Json) -> T) -> ReadSignal<T> {
    watch(Topic::Context, move |session| read(&session.context.borrow()))
}

fn media_matches(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|media| media.matches())
}

/// The host's theme, or else the system's.
///
/// Styles rarely need it: the runtime sets `color-scheme`, `data-theme` and the host's CSS
/// variables on `<html>`.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let theme = use_theme();
/// let ink = move || if theme.get() == Theme::Dark { "white" } else { "black" };
/// ```
pub fn use_theme() -> ReadSignal<Theme> {
    watch_context(|context| {
        let system = || match media_matches("(prefers-color-scheme: dark)") {
            true => Theme::Dark,
            false => Theme::Light,
        };
        context.get_string("theme").and_then(|word| Theme::parse(&word)).unwrap_or_else(system)
    })
}
