//! The tools that the documentation's examples use.

use widget_protocol::{data, tool};

/// Roll a die.
#[tool(output = Roll, read_only)]
pub struct RollDice {
    pub sides: u32,
}

#[data]
pub struct Roll {
    pub sides: u32,
    pub value: u32,
}
