//! What lies under the markers: shapes that need no network, and tiles that do.

use std::fmt::Write;

use leptos::prelude::*;

use super::camera::{Camera, Pair, Place};

/// How a [`Shape`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Terrain {
    Water,
    Park,
    Street,
    Road,
}

/// An area or a line on a [`Map`](crate::Map). Later ones are drawn over earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// What it is.
    pub terrain: Terrain,
    /// Its outline.
    pub points: Vec<Place>,
}

/// A server of raster tiles. Declare its origin with `Widget::resource_domain`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiles {
    /// Such as `https://tiles.example/{z}/{x}/{y}.png`.
    pub template: &'static str,
    /// The credit that its terms ask for.
    pub attribution: &'static str,
}

/// The width of the world in the SVG's units, which are counted from the first point to stay exact.
const WORLD: f64 = (1_u32 << 28) as f64;

pub fn shapes(shapes: Vec<Shape>, camera: Memo<Camera>, size: ReadSignal<Pair>) -> impl IntoView {
    let origin =
        shapes.iter().find_map(|shape| shape.points.first()).map_or((0.0, 0.0), |it| it.project());
    let units =
        move |(x, y): Pair| (((x - origin.0) * WORLD) as i32, ((y - origin.1) * WORLD) as i32);
    let path = |Shape { terrain, points }| {
        let mut outline = String::from("M");
        for (x, y) in points.into_iter().map(|place| units(place.project())) {
            _ = write!(outline, "{x} {y} ");
        }
        view! { <path d=outline data-terrain=["water", "park", "street", "road"][terrain as usize] /> }
    };
    let in_sight = move || {
        let (camera, (width, height)) = (camera.get(), size.get());
        let (width, height) = (width / camera.scale(), height / camera.scale());
        let (x, y) = units((camera.center.0 - width / 2.0, camera.center.1 - height / 2.0));
        format!("{x} {y} {} {}", (width * WORLD) as i32, (height * WORLD) as i32)
    };
    view! { <svg viewBox=in_sight aria-hidden="true">{shapes.into_iter().map(path).collect_view()}</svg> }
}

/// They are backgrounds, so one that does not load leaves the shapes showing.
pub fn tiles(tiles: Tiles, camera: Memo<Camera>, size: ReadSignal<Pair>) -> impl IntoView {
    let tile = move |(address, offset, side): ([u32; 3], Pair, f64)| {
        let fill =
            |url: String, (name, number): (&str, u32)| url.replace(name, &number.to_string());
        let url = ["{z}", "{x}", "{y}"].into_iter().zip(address).fold(tiles.template.into(), fill);
        let style = format!(
            "{};width:{}px;background-image:url(\"{url}\")",
            super::at(offset),
            side as u32 + 1
        );
        view! { <i style=style></i> }
    };
    view! {
        {move || camera.get().tiles(size.get()).into_iter().map(tile).collect_view()}
        <small>{tiles.attribution}</small>
    }
}
