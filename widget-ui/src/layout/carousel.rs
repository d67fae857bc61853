use leptos::{html::Div, prelude::*};

use crate::{
    Button, Word, icons,
    support::{dom, style::use_style, text::text},
};

/// Children in a row that scrolls and snaps, with a button at each end that has more.
#[component]
pub fn Carousel(
    /// Names it for screen readers.
    #[prop(into)]
    label: TextProp,
    /// The width of a child, in pixels.
    #[prop(default = 220)]
    width: u32,
    children: Children,
) -> impl IntoView {
    use_style(include_str!("carousel.css"));
    let track = NodeRef::<Div>::new();
    let (at_start, at_end) = (RwSignal::new(true), RwSignal::new(true));
    let measure = move || {
        let Some(track) = track.get_untracked() else { return };
        // It is negative from right to left.
        let scrolled = track.scroll_left().abs();
        at_start.set(scrolled <= 1);
        at_end.set(scrolled + track.client_width() >= track.scroll_width() - 1);
    };
    let size = dom::use_size(track);
    Effect::new(move || {
        size.track();
        measure();
    });
    let page = move |pages: i32| {
        let Some(track) = track.get_untracked() else { return };
        let pages = if dom::is_rtl(&track) { -pages } else { pages };
        track.scroll_by_with_x_and_y(f64::from(pages * track.client_width()) * 0.8, 0.0);
    };
    view! {
        // Children may have come or gone since the last measure.
        <div class="ui-carousel" on:pointerenter=move |_| measure() on:focusin=move |_| measure()>
            <div role="group" tabindex="0" aria-label=text(label) style=format!("--width:{width}px") node_ref=track on:scroll=move |_| measure()>
                {children()}
            </div>
            <Button icon=icons::LuChevronLeft label=Word::Previous.or("Previous") disabled=at_start on_press=move || page(-1) />
            <Button icon=icons::LuChevronRight label=Word::Next.or("Next") disabled=at_end on_press=move || page(1) />
        </div>
    }
}
