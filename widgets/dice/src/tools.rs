use widget_protocol::{data, tool};

/// Roll a die.
#[tool(output = Roll, title = "Roll a die", read_only)]
pub struct RollDice {
    /// How many sides the die has.
    #[schemars(range(min = 2))]
    pub sides: u32,
}

/// Show a roll as a die that the user can roll again.
#[tool(output = Roll, title = "Show a die", widget = "dice", after = RollDice, read_only, idempotent)]
pub struct RenderDiceWidget {
    /// How many sides the die has.
    #[schemars(range(min = 2))]
    pub sides: u32,
    /// The value that roll_dice gave.
    #[schemars(range(min = 1))]
    pub value: u32,
}

#[data]
#[derive(Copy)]
pub struct Roll {
    pub sides: u32,
    pub value: u32,
}
