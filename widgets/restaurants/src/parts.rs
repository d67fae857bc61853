//! What the five views share.

use leptos::prelude::*;
use widget_core::{HandOff, Turn, use_format, use_host, use_tool_result};
use widget_protocol::{Tool, data};
use widget_ui::{Button, DisplayModeButton, Empty, Shell, Variant, icons};

use crate::tools::{Restaurant, Restaurants};

/// The drawing of a restaurant's best-known dish.
pub fn picture(restaurant: &Restaurant) -> String {
    samples::svg_url(match restaurant.cuisine.as_str() {
        "Pizza" => include_str!("../pictures/pizza.svg"),
        "Ramen" => include_str!("../pictures/ramen.svg"),
        "Sushi" => include_str!("../pictures/sushi.svg"),
        "Tacos" => include_str!("../pictures/tacos.svg"),
        "Bakery" => include_str!("../pictures/tart.svg"),
        _ => include_str!("../pictures/salad.svg"),
    })
}

/// `★ 4.8`.
pub fn stars(restaurant: &Restaurant) -> String {
    format!("★ {}", use_format().fixed(restaurant.rating, 1))
}

/// `★ 4.8 · Pizza · $$`.
pub fn summary(restaurant: &Restaurant) -> String {
    format!(
        "{} · {} · {}",
        stars(restaurant),
        restaurant.cuisine,
        "$".repeat(restaurant.price.into())
    )
}

/// The frame around the result of `T`, with its loading and empty states. `body` gets one restaurant or more.
pub fn frame<T: Tool<Output = Restaurants>>(
    title: &'static str,
    expandable: bool,
    body: fn(Vec<Restaurant>) -> AnyView,
) -> impl IntoView {
    let result = use_tool_result::<T>();
    let body = move || {
        let restaurants = result.read().ready()?.restaurants.clone();
        Some(match restaurants.is_empty() {
            true => view! { <Empty icon=icons::LuUtensils title="No restaurants to show" detail="Ask for a wider search." /> }.into_any(),
            false => untrack(|| body(restaurants)),
        })
    };
    let actions = move || expandable.then(|| view! { <DisplayModeButton /> });
    view! { <Shell title subtitle="Sample data" actions loading=move || result.read().is_pending()>{body}</Shell> }
}

#[data]
struct TableWanted {
    id: u32,
    name: String,
}

impl HandOff for TableWanted {
    const NAME: &str = "table_wanted";

    fn report(&self) -> String {
        format!("The user wants to eat at {}.", self.name)
    }

    fn next_step(&self) -> String {
        "Ask when, and for how many, and check that against its hours.".into()
    }
}

/// Hands a restaurant to the model.
pub fn plan_button(restaurant: &Restaurant, variant: Variant) -> impl IntoView + use<> {
    let (host, wanted) =
        (use_host(), TableWanted { id: restaurant.id, name: restaurant.name.clone() });
    let label = format!("Plan a visit to {}", wanted.name);
    view! { <Button variant label on_press=move || host.spawn(host.hand_off(wanted.clone(), Turn::Start))>"Plan a visit"</Button> }
}
