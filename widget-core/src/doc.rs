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

/// Show the count.
#[tool(output = Count, hidden = History, read_only)]
pub struct ShowCount {}

/// Add to the count.
#[tool(output = Count)]
pub struct Add {
    pub amount: i32,
}

#[data]
pub struct Count {
    pub value: i32,
}

#[data]
pub struct History {
    pub history: Vec<String>,
}
