//! A map with markers.

mod camera;
mod gestures;
mod layers;

pub use camera::{Place, Viewport};
pub use layers::{Shape, Terrain, Tiles};
use leptos::{
    ev::{KeyboardEvent, WheelEvent},
    html::Div,
    prelude::*,
};
use widget_core::{DisplayMode, use_display_mode};

use self::{
    camera::{Camera, Pair},
    gestures::Pointers,
};
use crate::{
    Bound, Button, Word, icons,
    support::{
        dom,
        style::use_style,
        text::{aria, text},
    },
};

/// Pixels for each press of an arrow key.
const STEP: f64 = 60.0;

/// A button on a [`Map`].
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// Where it is.
    pub place: Place,
    /// The few characters on it, such as a price.
    pub text: String,
    /// What it stands for.
    pub label: String,
}

/// A map that pans and zooms by drag, pinch, keys and buttons. It needs no network.
///
/// Inline, it leaves the wheel and a vertical swipe to the conversation.
#[component]
pub fn Map(
    /// Names it for screen readers.
    #[prop(into)]
    label: TextProp,
    /// What is on it.
    markers: Vec<Marker>,
    /// Whether the marker at an index is selected. It may read signals.
    #[prop(into)]
    is_selected: Callback<usize, bool>,
    /// Runs with the index of a marker that is pressed.
    #[prop(into)]
    on_select: Callback<usize>,
    /// What it looks at. It is set when a gesture ends. With `None`, the map fits the markers.
    #[prop(default = RwSignal::new(None).into(), into)]
    viewport: Bound<Option<Viewport>>,
    /// The ground.
    #[prop(optional)]
    shapes: Vec<Shape>,
    /// Pictures to lay over the ground.
    #[prop(optional_no_strip)]
    tiles: Option<Tiles>,
) -> impl IntoView {
    use_style(include_str!("map.css"));
    let (node, mode) = (NodeRef::<Div>::new(), use_display_mode());
    let size = dom::use_size(node);
    let points: Vec<Pair> = markers.iter().map(|marker| marker.place.project()).collect();
    // During a gesture, so that the author's value changes once.
    let moving = RwSignal::new(None);
    let camera = Memo::new(move |_| {
        let settled =
            || viewport.get().map_or_else(|| Camera::fitting(&points, size.get()), Camera::of);
        moving.get().unwrap_or_else(settled)
    });
    let settle = move |camera: Camera| {
        viewport.set(Some(camera.viewport()));
        moving.set(None);
    };
    let zoom = move |steps| settle(camera.get_untracked().zoomed(steps, (0.0, 0.0)));

    let pointers = StoredValue::new(Pointers::default());
    let drag = move |event| {
        let moved = pointers.write_value().moved(&event, camera.get_untracked());
        moved.into_iter().for_each(|camera| moving.set(Some(camera)));
    };
    let lift = move |event| {
        if pointers.write_value().up(&event) {
            moving.get_untracked().into_iter().for_each(settle);
        }
    };
    let wheel = move |event: WheelEvent| {
        // A pinch on a trackpad comes as a wheel with Control.
        if event.ctrl_key() || mode.get_untracked() == DisplayMode::Fullscreen {
            event.prevent_default();
            settle(
                camera
                    .get_untracked()
                    .zoomed((-event.delta_y() / 100.0).clamp(-0.5, 0.5), gestures::offset(&event)),
            );
        }
    };
    let press = move |event: KeyboardEvent| {
        match (event.key().as_str(), dom::arrow(&event)) {
            _ if event.ctrl_key() || event.meta_key() => return,
            (_, Some((x, y))) => {
                settle(camera.get_untracked().panned((x as f64 * STEP, y as f64 * STEP)))
            }
            ("+" | "=", _) => zoom(1.0),
            ("-", _) => zoom(-1.0),
            _ => return,
        }
        event.prevent_default();
    };

    let pin = |(index, Marker { place, text: words, label })| {
        let point = place.project();
        let bring_into_sight = move |_| {
            let (camera, (width, height)) = (camera.get_untracked(), size.get_untracked());
            let (x, y) = camera.offset_of(point);
            if x.abs() > width / 2.0 || y.abs() > height / 2.0 {
                settle(camera.panned((x, y)));
            }
        };
        view! {
            <button type="button" class="ui-pin" style=move || at(camera.get().offset_of(point)) aria-label=format!("{label}, {words}")
                title=label aria-pressed=aria(move || is_selected.run(index)) on:click=move |_| on_select.run(index) on:focus=bring_into_sight>
                {words.clone()}
            </button>
        }
    };
    view! {
        <div class="ui-map" dir="ltr" role="application" tabindex="0" aria-label=text(label) node_ref=node
            on:pointerdown=move |event| pointers.write_value().down(&event) on:pointermove=drag on:pointerup=lift
            on:pointercancel=lift on:wheel=wheel on:keydown=press>
            {layers::shapes(shapes, camera, size)}
            {tiles.map(|tiles| layers::tiles(tiles, camera, size).into_any())}
            {markers.into_iter().enumerate().map(pin).collect_view()}
            <div>
                <Button icon=icons::LuPlus label=Word::ZoomIn.or("Zoom in") on_press=move || zoom(1.0) />
                <Button icon=icons::LuMinus label=Word::ZoomOut.or("Zoom out") on_press=move || zoom(-1.0) />
            </div>
        </div>
    }
}

/// Styles that put something at an offset from the middle.
fn at((x, y): Pair) -> String {
    format!("--x:{}px;--y:{}px", x.floor() as i32, y.floor() as i32)
}
