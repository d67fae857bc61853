//! Pictures and text.

mod code_block;
mod icon;
mod image;
mod link;
mod markdown;

pub use code_block::*;
pub use icon::*;
pub use image::*;
pub use link::*;
pub use markdown::*;
