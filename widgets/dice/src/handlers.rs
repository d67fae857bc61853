use widget_server::{Reply, Result, Server, ToolError};

use crate::tools::{RenderDiceWidget, Roll, RollDice};

pub fn server() -> Server {
    Server::new("dice").tool(roll_dice).tool(render_dice_widget)
}

async fn roll_dice(RollDice { sides }: RollDice) -> Result<RollDice> {
    let value = rand::random_range(1..=sides);
    Ok(Reply::new(Roll { sides, value })
        .text(format!("Rolled {value} on a d{sides}."))
        .next("Pass this roll to render_dice_widget.", "It shows the user the die."))
}

async fn render_dice_widget(input: RenderDiceWidget) -> Result<RenderDiceWidget> {
    let RenderDiceWidget { sides, value } = input;
    if value > sides {
        return Err(ToolError::new(format!("`value` must be from 1 to {sides} on a d{sides}.")));
    }
    Ok(Reply::new(Roll { sides, value }).text(format!("A d{sides} showing {value}.")))
}
