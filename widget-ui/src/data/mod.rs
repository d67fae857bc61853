//! Showing and arranging data.

mod chart;
mod drag;
mod map;
mod table;

pub use chart::*;
pub use drag::*;
pub use map::*;
pub use table::*;
