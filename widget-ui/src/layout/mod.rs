//! Arranging a view.

mod card;
mod carousel;
mod list;
mod shell;
mod stack;
mod tabs;

pub use card::*;
pub use carousel::*;
pub use list::*;
pub use shell::*;
pub use stack::*;
pub use tabs::*;
