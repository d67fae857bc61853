//! Telling the user how things stand, and asking them.

mod alert;
mod dialog;
mod menu;
mod placeholder;
mod popover;
mod progress;
mod tooltip;

pub use alert::*;
pub use dialog::*;
pub use menu::*;
pub use placeholder::*;
pub use popover::*;
pub use progress::*;
pub use tooltip::*;
