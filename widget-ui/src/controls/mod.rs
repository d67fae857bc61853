//! Things to press, type in and choose from.

mod button;
mod choose;
mod date;
mod field;
mod file_picker;
mod form;
mod input;
mod slider;
mod tag_input;
mod toggle;

pub use button::*;
pub use choose::*;
pub use date::*;
pub use file_picker::*;
pub use form::*;
pub use input::*;
pub use slider::*;
pub use tag_input::*;
pub use toggle::*;
