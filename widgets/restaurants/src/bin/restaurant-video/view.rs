#[cfg(test)]
mod tests;

use leptos::{html, prelude::*};
use restaurants::{
    parts,
    tools::{Chapter, GetClip, ShowRestaurantVideo, Video},
};
use widget_core::{CallStatus, DisplayMode, use_tool, use_tool_result, use_visible};
use widget_ui::{Button, DisplayModeButton, ErrorState, Shell, Variant, icons};

#[component]
pub fn Player() -> impl IntoView {
    let result = use_tool_result::<ShowRestaurantVideo>();
    let title = move || result.read().ready().map_or("Video".into(), |video| video.title.clone());
    let subtitle = move || {
        result
            .read()
            .ready()
            .map(|video| format!("{} · Sample clip", video.restaurant.name))
            .unwrap_or_default()
    };
    let actions = || view! { <DisplayModeButton mode=DisplayMode::Pip /><DisplayModeButton /> };
    view! {
        <Shell title subtitle actions loading=move || result.read().is_pending()>
            {move || result.read().ready().cloned().map(|video| view! { <Screen video /> }.into_any())}
        </Shell>
    }
}

#[component]
fn Screen(video: Video) -> impl IntoView {
    let (clip, id) = (use_tool::<GetClip>().without_notice(), video.restaurant.id);
    clip.dispatch(GetClip { id });
    let node = NodeRef::<html::Video>::new();
    let (is_playing, has_ended, is_unplayable) =
        (RwSignal::new(false), RwSignal::new(false), RwSignal::new(false));
    let (time, duration) = (RwSignal::new(0.0), RwSignal::new(0.0));
    // The element holds the truth, and each of its events means that some of that has changed.
    let sync = move |_: leptos::ev::Event| {
        let Some(element) = node.try_get_untracked().flatten() else { return };
        is_playing.set(!element.paused());
        has_ended.set(element.ended());
        time.set(element.current_time());
        duration.set(element.duration().max(0.0));
    };
    let seek =
        move |second: f64| _ = node.get_untracked().inspect(|it| it.set_current_time(second));
    let toggle = move || {
        _ = node
            .get_untracked()
            .map(|it| if it.paused() { it.play().map(drop) } else { it.pause() })
    };
    let visible = use_visible();
    Effect::new(move || _ = node.get().filter(|_| !visible.get()).map(|it| it.pause()));

    let chapters = video.chapters.clone();
    let current =
        Memo::new(move |_| chapters.iter().rfind(|it| f64::from(it.second) <= time.get()).cloned());
    let chapter = move |Chapter { second, title, .. }| {
        let pressed = move || current.read().as_ref().is_some_and(|it| it.second == second);
        view! { <Button pressed on_press=move || seek(second.into())>{title}</Button> }
    };
    let failure = move || {
        let detail = match clip.status() {
            CallStatus::Failed(error) => error.to_string(),
            _ if is_unplayable.get() => "This browser or host does not play it.".into(),
            _ => return None,
        };
        let on_retry = move || {
            is_unplayable.set(false);
            node.get_untracked().inspect(|it| it.load());
            clip.dispatch(GetClip { id });
        };
        Some(view! { <ErrorState title="The clip did not load" detail on_retry /> }.into_any())
    };
    let clock = move || format!("{}:{:02}", time.get() as u32 / 60, time.get() as u32 % 60);
    view! {
        {failure}
        <div class="screen" dir="ltr">
            <video node_ref=node playsinline aria-label=video.title src=move || clip.value().map(|clip| clip.url)
                on:play=sync on:pause=sync on:timeupdate=sync on:seeking=sync on:durationchange=sync
                on:error=move |_| _ = is_unplayable.try_set(true) on:click=move |_| toggle() />
            <p class="caption" aria-live="polite">{move || current.get().map(|it| it.caption).unwrap_or_default()}</p>
            <div class="end" hidden=move || !has_ended.get()>
                <h2>{video.restaurant.name.clone()}</h2>
                <p>{parts::summary(&video.restaurant)}</p>
                {parts::plan_button(&video.restaurant, Variant::Primary)}
            </div>
            <div class="bar">
                <Button variant=Variant::Quiet busy=move || clip.is_pending() on_press=toggle
                    icon=move || if is_playing.get() { icons::LuPause } else { icons::LuPlay }
                    label=move || if is_playing.get() { "Pause" } else { "Play" } />
                <input type="range" aria-label="Position" aria-valuetext=clock step="any" prop:max=duration prop:value=time
                    on:input=move |event| seek(event_target::<web_sys::HtmlInputElement>(&event).value_as_number()) />
                <span>{clock}</span>
            </div>
        </div>
        <div class="chapters" role="group" aria-label="Chapters">{video.chapters.into_iter().map(chapter).collect_view()}</div>
    }
}
