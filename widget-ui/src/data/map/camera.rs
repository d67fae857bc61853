//! Web Mercator, and what part of it is in sight.

use std::f64::consts::{PI, TAU};

use js_sys::Math;
use serde::{Deserialize, Serialize};

const TILE: f64 = 256.0;
const ZOOMS: (f64, f64) = (1.0, 19.0);
/// Close enough to see the streets around one marker.
const FITTED_ZOOM: f64 = 16.0;

/// A point on the Earth, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Place {
    pub latitude: f64,
    pub longitude: f64,
}

/// What a [`Map`](crate::Map) looks at. It suits saved state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    /// The middle.
    pub center: Place,
    /// From 1 to 19. Each step doubles the scale.
    pub zoom: f64,
}

/// Pixels, or shares of the world from its north-west corner.
pub type Pair = (f64, f64);

impl Place {
    pub(super) fn project(self) -> Pair {
        let latitude = self.latitude.clamp(-85.05, 85.05).to_radians();
        (self.longitude / 360.0 + 0.5, 0.5 - Math::asinh(Math::tan(latitude)) / TAU)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    pub center: Pair,
    pub zoom: f64,
}

impl Camera {
    fn new((x, y): Pair, zoom: f64) -> Self {
        Self { center: (x.clamp(0.0, 1.0), y.clamp(0.0, 1.0)), zoom: zoom.clamp(ZOOMS.0, ZOOMS.1) }
    }

    pub fn of(viewport: Viewport) -> Self {
        Self::new(viewport.center.project(), viewport.zoom)
    }

    pub fn viewport(self) -> Viewport {
        let (x, y) = self.center;
        let latitude = Math::atan(Math::sinh(PI - y * TAU)).to_degrees();
        Viewport { center: Place { latitude, longitude: (x - 0.5) * 360.0 }, zoom: self.zoom }
    }

    /// Shows all of `points`, with room around them for their markers.
    pub fn fitting(points: &[Pair], (width, height): Pair) -> Self {
        let Some(&first) = points.first() else { return Self::new((0.5, 0.5), ZOOMS.0) };
        let corner = |pick: fn(f64, f64) -> f64| {
            points.iter().fold(first, |a, b| (pick(a.0, b.0), pick(a.1, b.1)))
        };
        let ((west, north), (east, south)) = (corner(f64::min), corner(f64::max));
        let scale = ((width - 130.0).max(1.0) / (east - west))
            .min((height - 70.0).max(1.0) / (south - north));
        Self::new(
            ((west + east) / 2.0, (north + south) / 2.0),
            Math::log2(scale / TILE).min(FITTED_ZOOM),
        )
    }

    /// The width of the world, in pixels.
    pub fn scale(self) -> f64 {
        TILE * Math::pow(2.0, self.zoom)
    }

    /// Pixels from the middle.
    pub fn offset_of(self, (x, y): Pair) -> Pair {
        ((x - self.center.0) * self.scale(), (y - self.center.1) * self.scale())
    }

    pub fn panned(self, (across, down): Pair) -> Self {
        Self::new(
            (self.center.0 + across / self.scale(), self.center.1 + down / self.scale()),
            self.zoom,
        )
    }

    /// Zooms, while what is `(x, y)` pixels from the middle stays there.
    pub fn zoomed(self, steps: f64, (x, y): Pair) -> Self {
        let anchored = self.panned((x, y));
        Self::new(anchored.center, self.zoom + steps).panned((-x, -y))
    }

    /// Each tile in sight: its zoom, column and row, its offset from the middle, and its side.
    pub fn tiles(self, (width, height): Pair) -> Vec<([u32; 3], Pair, f64)> {
        let zoom = self.zoom.round() as u32;
        let count = f64::from(1_u32 << zoom);
        let side = self.scale() / count;
        let range = |middle: f64, length: f64| {
            let index = |edge: f64| (middle * count + edge / side).clamp(0.0, count - 1.0) as u32;
            index(-length / 2.0)..=index(length / 2.0)
        };
        let tile = |x, y| {
            ([zoom, x, y], self.offset_of((f64::from(x) / count, f64::from(y) / count)), side)
        };
        range(self.center.0, width)
            .flat_map(|x| range(self.center.1, height).map(move |y| tile(x, y)))
            .collect()
    }
}
