use dice::tools::{RenderDiceWidget, Roll, RollDice};
use leptos::prelude::*;
use widget_core::{use_tool, use_tool_result};
use widget_ui::{Button, icons};

#[component]
pub fn Dice() -> impl IntoView {
    let shown = use_tool_result::<RenderDiceWidget>();
    let reroll = use_tool::<RollDice>();
    let roll = move || reroll.value().or_else(|| shown.read().ready().copied());
    let roll_again = move || {
        if let Some(Roll { sides, .. }) = roll() {
            reroll.dispatch(RollDice { sides });
        }
    };

    view! {
        <main aria-busy=move || (shown.read().is_pending() || reroll.is_pending()).to_string()>
            <output data-pips=move || roll().filter(|roll| roll.sides == 6).map(|roll| roll.value)>
                {move || roll().map_or("?".into(), |roll| roll.value.to_string())}
            </output>
            <h1>{move || roll().map_or("Die".into(), |roll| format!("{}-sided die", roll.sides))}</h1>
            <Button icon=icons::LuDices disabled=move || roll().is_none() on_press=roll_again>
                "Re-roll"
            </Button>
        </main>
    }
}
