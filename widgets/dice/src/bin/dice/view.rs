#[cfg(test)]
mod tests;

use dice::tools::{RenderDiceWidget, Roll, RollDice};
use leptos::prelude::*;
use widget_core::{use_latest_result, use_model_context};
use widget_ui::{Button, icons};

#[component]
pub fn Dice() -> impl IntoView {
    let latest = use_latest_result::<RenderDiceWidget>();
    use_model_context(move || {
        Some(format!("The user re-rolled, and got {}.", latest.own()?.value))
    });
    let roll = move || latest.get();
    let roll_again =
        move || _ = roll().map(|Roll { sides, .. }| latest.dispatch(RollDice { sides }));

    view! {
        <main aria-busy=move || (latest.is_loading() || latest.is_pending()).to_string()>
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
