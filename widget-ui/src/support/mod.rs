//! What the components share.

mod bound;
mod choice;
pub mod dom;
pub mod floating;
pub mod style;
pub mod text;
mod words;

pub use bound::Bound;
pub(crate) use choice::Choices;
pub use choice::{Choice, choice};
pub use words::{Word, provide_words};
