use dice::tools::{RenderDiceWidget, Roll, RollDice};
use leptos::prelude::*;
use widget_core::{use_tool, use_tool_result};

#[component]
pub fn Dice() -> impl IntoView {
    let shown = use_tool_result::<RenderDiceWidget>();
    let reroll = use_tool::<RollDice>();
    let roll = move || reroll.value().or_else(|| shown.read().ready().copied());
    let roll_again = move |_| {
        if let Some(Roll { sides, .. }) = roll() {
            reroll.dispatch(RollDice { sides });
        }
    };

    view! {
        <main aria-busy=move || (shown.read().is_pending() || reroll.is_pending()).to_string()>
            <output>{move || roll().map_or("?".into(), |roll| roll.value.to_string())}</output>
            <h1>{move || roll().map_or("Die".into(), |roll| format!("{}-sided die", roll.sides))}</h1>
            <button disabled=move || roll().is_none() on:click=roll_again>
                "Re-roll"
            </button>
        </main>
    }
}
