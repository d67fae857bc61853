//! The tools that the documentation's examples use.

use widget_protocol::{Job, Page, data, tool};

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

/// Roll a die, and add it to the count.
#[tool(output = Roll)]
pub struct AddRoll {
    pub sides: u32,
}

/// Count sheep, which takes a while.
#[tool(output = Job<Count>)]
pub struct CountSheep {}

/// Get a page of names.
#[tool(output = Page<Vec<String>>, read_only, app_only)]
pub struct GetNames {
    pub cursor: Option<String>,
}

#[data]
pub struct Count {
    pub value: i32,
}

#[data]
pub struct History {
    pub history: Vec<String>,
}

#[data]
pub struct TargetMet {}

#[cfg(target_arch = "wasm32")]
impl crate::HandOff for TargetMet {
    const NAME: &str = "target_met";

    fn report(&self) -> String {
        "The count has reached ten.".into()
    }

    fn next_step(&self) -> String {
        "Congratulate the user.".into()
    }
}
