//! Points against two axes.

use std::fmt::Write;

use leptos::{
    ev::{KeyboardEvent, PointerEvent},
    prelude::*,
};
use widget_core::use_format;

use super::{
    CSS,
    axis::{Axis, UNITS},
    mark,
};
use crate::support::{
    dom,
    style::use_style,
    text::{attribute, text},
};

/// A named set of points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// Shown in the legend.
    pub name: String,
    /// Each `x` and `y`. A point that is not finite is left out, and breaks a line.
    pub points: Vec<(f64, f64)>,
}

type Point = (i32, i32);
/// The author's way to write a value, if there is one.
type Writer = Option<Callback<f64, String>>;

/// Lines through points, in the order given. The pointer and the arrow keys read out values.
#[component]
pub fn LineChart(
    /// Its caption.
    #[prop(into)]
    label: TextProp,
    /// The lines.
    #[prop(into)]
    series: Signal<Vec<Series>>,
    /// Writes an `x`. By default a tick is short, like `1.5K`, where that loses nothing.
    #[prop(optional, into)]
    format_x: Option<Callback<f64, String>>,
    /// Writes a `y`.
    #[prop(optional, into)]
    format_y: Option<Callback<f64, String>>,
) -> impl IntoView {
    plot("ui-plot", line, label, series, format_x, format_y)
}

/// A dot for each point. The pointer and the arrow keys read out values.
#[component]
pub fn ScatterChart(
    /// Its caption.
    #[prop(into)]
    label: TextProp,
    /// The sets of dots.
    #[prop(into)]
    series: Signal<Vec<Series>>,
    /// Writes an `x`. By default a tick is short, like `1.5K`, where that loses nothing.
    #[prop(optional, into)]
    format_x: Option<Callback<f64, String>>,
    /// Writes a `y`.
    #[prop(optional, into)]
    format_y: Option<Callback<f64, String>>,
) -> impl IntoView {
    plot("ui-plot ui-dots", dots, label, series, format_x, format_y)
}

/// Of a run of points at one `x`, only the ends and extremes can be seen.
fn line(points: &[Option<Point>]) -> String {
    let mut path = String::new();
    for stroke in points.split(Option::is_none) {
        let mut pen = 'M';
        for run in stroke.chunk_by(|a, b| a.map(|it| it.0) == b.map(|it| it.0)) {
            let run = || run.iter().flatten();
            let mut seen: Vec<_> = [run().next(), run().min(), run().max(), run().last()]
                .into_iter()
                .flatten()
                .collect();
            seen.dedup();
            for (x, y) in seen {
                _ = write!(path, "{pen}{x} {y}{}", if pen == 'M' { "h0" } else { "" });
                pen = 'L';
            }
        }
    }
    path
}

/// A dot that another all but covers is left out.
fn dots(points: &[Option<Point>]) -> String {
    const CELL: i32 = 5;
    const SIDE: i32 = UNITS / CELL + 1;
    let (mut path, mut taken) = (String::new(), vec![false; (SIDE * SIDE) as usize]);
    for (x, y) in points.iter().flatten() {
        if !std::mem::replace(&mut taken[(x / CELL * SIDE + y / CELL) as usize], true) {
            _ = write!(path, "M{x} {y}h0");
        }
    }
    path
}

fn is_finite((x, y): &(f64, f64)) -> bool {
    x.is_finite() && y.is_finite()
}

/// Every point that is drawn, with its series.
fn all_points(series: &[Series]) -> impl Iterator<Item = (&Series, (f64, f64))> {
    series
        .iter()
        .flat_map(|one| one.points.iter().copied().filter(is_finite).map(move |point| (one, point)))
}

fn plot(
    class: &'static str,
    draw: fn(&[Option<Point>]) -> String,
    label: TextProp,
    series: Signal<Vec<Series>>,
    format_x: Writer,
    format_y: Writer,
) -> impl IntoView {
    use_style(CSS);
    use_style(include_str!("plot.css"));
    let numbers = use_format();
    let write = move |writer: Writer, is_short, value| match writer {
        Some(writer) => writer.run(value),
        None if is_short => numbers.compact(value),
        None => numbers.precise(value),
    };
    let axes = Memo::new(move |_| {
        let series = series.read();
        let along = |part: fn((f64, f64)) -> f64| {
            Axis::over(all_points(&series).map(|(_, point)| part(point)))
        };
        (along(|it| it.0), along(|it| it.1).rounded())
    });
    let place = |(across, up): (Axis, Axis), (x, y)| (across.position(x), UNITS - up.position(y));
    let colour = |index: usize| format!("color:var(--ui-series-{})", index % 6);

    let paths = move || {
        let axes = axes.get();
        let path = |(index, one): (usize, &Series)| {
            let points: Vec<_> = one
                .points
                .iter()
                .map(|point| is_finite(point).then(|| place(axes, *point)))
                .collect();
            view! { <path d=draw(&points) style=colour(index) /> }
        };
        series.read().iter().enumerate().map(path).collect_view()
    };
    let ticks = move || {
        let (across, up) = axes.get();
        let tick = |class, axis: Axis, format: Writer, value| {
            mark(
                class,
                format!("--at:{}", axis.position(value)),
                write(format, axis.is_coarse(), value),
            )
        };
        let xs = across.ticks().map(|value| tick("ui-x", across, format_x, value));
        let is_empty = all_points(&series.read()).next().is_none();
        xs.chain(up.ticks().map(|value| tick("ui-y", up, format_y, value)))
            .filter(|_| !is_empty)
            .collect_view()
    };
    let legend = move || {
        let series = series.read();
        let named = series.iter().enumerate().filter(|_| series.len() > 1);
        named
            .map(|(index, one)| {
                mark("ui-key", format!("--key:var(--ui-series-{})", index % 6), one.name.clone())
            })
            .collect_view()
    };

    // An index into `all_points`.
    let cursor = RwSignal::new(None::<usize>);
    let pointed = move || {
        let series = series.read();
        let (one, point @ (x, y)) = all_points(&series).nth(cursor.get()?)?;
        let words =
            format!("{} · {}: {}", one.name, write(format_x, false, x), write(format_y, false, y));
        Some((place(axes.get(), point), words))
    };
    let point_at = move |event: PointerEvent| {
        let (area, axes) = (dom::listener(&event).get_bounding_client_rect(), axes.get_untracked());
        let distance = |point| {
            let (x, y) = place(axes, point);
            let across = area.left() + area.width() * f64::from(x) / f64::from(UNITS)
                - f64::from(event.client_x());
            let down = area.top() + area.height() * f64::from(y) / f64::from(UNITS)
                - f64::from(event.client_y());
            (across * across + down * down) as u32
        };
        let nearest = all_points(&series.read_untracked())
            .enumerate()
            .min_by_key(|(_, (_, point))| distance(*point))
            .map(|it| it.0);
        cursor.set(nearest);
    };
    let step = move |event: KeyboardEvent| {
        let last = all_points(&series.read_untracked()).count().saturating_sub(1);
        let next = match (event.key().as_str(), cursor.get_untracked()) {
            ("Home", _) | ("ArrowRight" | "ArrowLeft", None) => 0,
            ("End", _) => last,
            ("ArrowRight", Some(at)) => at + 1,
            ("ArrowLeft", Some(at)) => at.saturating_sub(1),
            _ => return,
        };
        event.prevent_default();
        cursor.set(Some(next.min(last)));
    };
    let ring =
        move || pointed().map_or("display:none".into(), |((x, y), _)| format!("--x:{x};--y:{y}"));
    let readout = move || pointed().map(|(_, words)| words).unwrap_or_default();
    let name = label.clone();
    view! {
        <figure class="ui-chart">
            <figcaption>{text(label)}</figcaption>
            // As an application, it gets the arrow keys that a screen reader would take for itself.
            <div class=class dir="ltr" role="application" tabindex="0" aria-label=attribute(move || Some(name.get().into_owned()))
                on:pointermove=point_at on:pointerleave=move |_| cursor.set(None) on:keydown=step>
                {ticks}
                <svg viewBox="0 0 1000 1000" preserveAspectRatio="none" aria-hidden="true">{paths}</svg>
                <i style=ring></i>
            </div>
            <p class="ui-legend">{legend}<span role="status">{text(readout.into())}</span></p>
        </figure>
    }
}
