//! The host context, a signal per subject. Each has a sensible value where the host says nothing.

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use widget_protocol::wire::{DisplayMode, Platform, Theme, message::HostContext};

use super::watch;
use crate::{
    Json,
    bridge::Payload,
    browser::window,
    session::{Session, Topic},
};

fn watch_context<T: PartialEq + Send + Sync + 'static>(
    read: fn(HostContext<Json>) -> T,
) -> ReadSignal<T> {
    watch(Topic::Context, move |session| read(session.context()))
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
        context.theme().unwrap_or_else(system)
    })
}

/// The host's fonts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fonts {
    /// The `font-family` of text.
    pub sans: Option<String>,
    /// The `font-family` of code.
    pub mono: Option<String>,
    /// The rules that load them, which the runtime has already applied.
    pub css: Option<String>,
}

/// The host's fonts, for drawing where CSS does not reach.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let fonts = use_fonts();
/// let canvas_font = move || format!("14px {}", fonts.get().sans.unwrap_or("sans-serif".into()));
/// ```
pub fn use_fonts() -> ReadSignal<Fonts> {
    watch_context(|context| {
        let styles = context.styles();
        let variable = |name| styles.variables()?.get_string(name);
        Fonts {
            sans: variable("--font-sans"),
            mono: variable("--font-mono"),
            css: styles.css().fonts(),
        }
    })
}

/// How the host shows the view.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let mode = use_display_mode();
/// view! { <main class:full=move || mode.get() == DisplayMode::Fullscreen /> };
/// ```
pub fn use_display_mode() -> ReadSignal<DisplayMode> {
    watch(Topic::Context, Session::display_mode)
}

/// The modes that the host offers, if it says. Where it does not, a request may still succeed.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let modes = use_available_display_modes();
/// let can_float = move || modes.get().is_none_or(|modes| modes.contains(&DisplayMode::Pip));
/// ```
pub fn use_available_display_modes() -> ReadSignal<Option<Vec<DisplayMode>>> {
    watch(Topic::Context, Session::available_display_modes)
}

/// The room on one axis, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// The host sets it, and the view should fill it.
    Fixed(f64),
    /// The view chooses, up to this.
    AtMost(f64),
    /// The view chooses.
    Unbounded,
}

/// The room that the host gives the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Container {
    /// Across.
    pub width: Extent,
    /// Down.
    pub height: Extent,
}

/// The room that the host gives the view.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let container = use_container();
/// let fills = move || matches!(container.get().height, Extent::Fixed(_));
/// ```
pub fn use_container() -> ReadSignal<Container> {
    watch_context(|context| {
        let room = context.container_dimensions();
        let extent = |fixed: Option<f64>, max: Option<f64>| {
            fixed.map(Extent::Fixed).or(max.map(Extent::AtMost)).unwrap_or(Extent::Unbounded)
        };
        Container {
            width: extent(room.width(), room.max_width()),
            height: extent(room.height(), room.max_height()),
        }
    })
}

/// Pixels at each edge that the host or the device covers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct SafeArea {
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
    pub left: f64,
}

/// The edges to keep clear.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let safe = use_safe_area();
/// view! { <main style:padding-bottom=move || format!("{}px", safe.get().bottom) /> };
/// ```
pub fn use_safe_area() -> ReadSignal<SafeArea> {
    watch_context(|context| {
        let insets = context.safe_area_insets();
        let [top, right, bottom, left] =
            [insets.top(), insets.right(), insets.bottom(), insets.left()]
                .map(Option::unwrap_or_default);
        SafeArea { top, right, bottom, left }
    })
}

/// What the user is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// Its kind.
    pub platform: Platform,
    /// It has a touch screen.
    pub touch: bool,
    /// Its pointer can hover.
    pub hover: bool,
}

/// The user's device, as the host or else the browser describes it.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let device = use_device();
/// let hint = move || if device.get().touch { "Tap a task" } else { "Click a task" };
/// ```
pub fn use_device() -> ReadSignal<Device> {
    watch(Topic::Context, |session| {
        let (context, kind) = (session.context(), session.openai_device().kind());
        let platform = context.platform().or(match kind.as_deref() {
            Some("tablet") => Some(Platform::Mobile),
            word => word.and_then(Platform::parse),
        });
        let can = context.device_capabilities();
        Device {
            platform: platform.unwrap_or_default(),
            touch: can.touch().unwrap_or_else(|| media_matches("(any-pointer: coarse)")),
            hover: can.hover().unwrap_or_else(|| media_matches("(hover: hover)")),
        }
    })
}

/// The parameters of [`Host::request_modal`](crate::Host::request_modal), if this view is in a modal.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let roll = use_modal_params::<Roll>();
/// let is_modal = move || roll.read().is_some();
/// ```
pub fn use_modal_params<T: DeserializeOwned + PartialEq + Send + Sync + 'static>()
-> ReadSignal<Option<T>> {
    watch(Topic::Context, |session| session.modal_params()?.decode().ok())
}

/// Any key of the host context, if it is there and fits `T`.
///
/// ```no_run
/// # use widget_core::*;
/// let user_agent = use_host_context::<String>("userAgent");
/// ```
pub fn use_host_context<T>(key: &'static str) -> ReadSignal<Option<T>>
where
    T: DeserializeOwned + PartialEq + Send + Sync + 'static,
{
    watch(Topic::Context, move |session| session.context().0.get(key)?.decode().ok())
}
