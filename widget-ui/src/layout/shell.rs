use leptos::prelude::*;
use widget_core::{
    DisplayMode, Feature, SafeArea, use_available_display_modes, use_display_mode, use_host,
    use_safe_area, use_supports,
};

use crate::{
    Button, Skeleton, Variant, Word, icons,
    support::{
        style::use_style,
        text::{attribute, text},
    },
};

/// A widget's frame: its heading and its body.
///
/// In fullscreen it fills the frame, and keeps clear of the safe area and the host's composer.
#[component]
pub fn Shell(
    /// The heading.
    #[prop(into)]
    title: TextProp,
    /// A line under it.
    #[prop(optional, into)]
    subtitle: TextProp,
    /// Buttons and badges beside it.
    #[prop(optional, into)]
    actions: ViewFnOnce,
    /// Shows a skeleton, while the result is on its way.
    #[prop(optional, into)]
    loading: Signal<bool>,
    children: Children,
) -> impl IntoView {
    use_style(include_str!("shell.css"));
    let (mode, safe_area) = (use_display_mode(), use_safe_area());
    let insets = move || {
        let SafeArea { top, right, bottom, left } = safe_area.get();
        let [top, right, bottom, left] = [top, right, bottom, left].map(|inset| inset as u32);
        format!("--top:{top}px;--right:{right}px;--bottom:{bottom}px;--left:{left}px")
    };
    let skeleton = move || loading.get().then(|| view! { <Skeleton /> }.into_any());
    // In fullscreen it scrolls itself and leaves no room after it, so the runtime's notices go inside.
    let holds_notices =
        attribute(move || (mode.get() == DisplayMode::Fullscreen).then(Default::default));
    view! {
        <main class="ui-shell" data-mode=attribute(move || Some(mode.get().as_str().into()))
            data-notices=holds_notices style=insets>
            <header>
                <div><h1 dir="auto">{text(title)}</h1><p class="ui-muted" dir="auto">{text(subtitle)}</p></div>
                {actions.run()}
            </header>
            {skeleton}
            {children()}
        </main>
    }
}

/// A button into a display mode and back. It is there only where the host may grant that mode.
///
/// Declare the mode with `Widget::display_modes` too.
#[component]
pub fn DisplayModeButton(
    /// Fullscreen or picture-in-picture.
    #[prop(default = DisplayMode::Fullscreen)]
    mode: DisplayMode,
) -> impl IntoView {
    let (host, current) = (use_host(), use_display_mode());
    let (supported, available) =
        (use_supports(Feature::DisplayMode), use_available_display_modes());
    let (icon, enter) = match mode {
        DisplayMode::Pip => {
            (icons::LuPictureInPicture2, Word::PictureInPicture.or("Picture in picture"))
        }
        _ => (icons::LuMaximize2, Word::Fullscreen.or("Fullscreen")),
    };
    let exit = Word::ExitDisplayMode.or("Back to the conversation");
    let is_in = move || current.get() == mode;
    let label = move || if is_in() { exit.get() } else { enter.get() };
    let toggle = move || {
        host.spawn(host.request_display_mode(if is_in() { DisplayMode::Inline } else { mode }))
    };
    let is_offered =
        move || supported.get() && available.get().is_none_or(|modes| modes.contains(&mode));
    let icon = Signal::derive(move || if is_in() { icons::LuMinimize2 } else { icon });
    view! { <Button variant=Variant::Quiet icon label hidden=move || !is_offered() on_press=toggle /> }
}
