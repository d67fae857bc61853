//! What the example apps share: Larkhaven, an invented town, and a way to show their own drawings.

#[widget_protocol::view_only]
mod view;

#[widget_protocol::view_only]
pub use view::*;

/// Set it while building, to a template such as `https://tiles.example/{z}/{x}/{y}.png`.
const TILES: Option<&str> = option_env!("MAP_TILES");

/// Latitude and longitude of a point on the town plan, which runs from 0 to 100 east and south.
pub fn locate(east: i16, south: i16) -> (f64, f64) {
    (
        f64::from(4_553_000 - i32::from(south) * 25) / 1e5,
        f64::from(480_000 + i32::from(east) * 60) / 1e5,
    )
}

/// Declares the tile server's origin, if there is one.
#[widget_protocol::server_only]
pub fn allow_tiles(widget: widget_protocol::Widget) -> widget_protocol::Widget {
    match TILES {
        Some(template) => {
            widget.resource_domain(&template.split('/').take(3).collect::<Vec<_>>().join("/"))
        }
        None => widget,
    }
}
