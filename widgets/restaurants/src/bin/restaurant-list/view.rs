#[cfg(test)]
mod tests;

use leptos::prelude::*;
use restaurants::{
    parts,
    tools::{Restaurant, ShowRestaurantList},
};
use widget_core::{WidgetState, use_model_context, use_widget_state};
use widget_protocol::data;
use widget_ui::{Button, Image, List, ListItem, Variant, icons};

#[data]
#[derive(Default)]
struct Favourites {
    names: Vec<String>,
}

impl WidgetState for Favourites {
    const KEY: &str = "favourites";
}

#[component]
pub fn RankedList() -> impl IntoView {
    let favourites = use_widget_state::<Favourites>();
    let names = move || Some(favourites.get().names.join(", ")).filter(|names| !names.is_empty());
    use_model_context(move || Some(format!("The user's favourite restaurants: {}.", names()?)));
    parts::frame::<ShowRestaurantList>("Best in Larkhaven", false, |restaurants| {
        view! { <List ranked=true>{restaurants.into_iter().map(row).collect_view()}</List> }
            .into_any()
    })
}

fn row(restaurant: Restaurant) -> impl IntoView {
    let (favourites, name) =
        (use_widget_state::<Favourites>(), StoredValue::new(restaurant.name.clone()));
    let is_favourite = move || favourites.get().names.contains(&name.read_value());
    let toggle = move || {
        let (name, add) = (name.get_value(), !is_favourite());
        favourites.update(move |Favourites { names }| {
            names.retain(|other| *other != name);
            names.extend(add.then(|| name.clone()));
        });
    };
    let (src, label) = (parts::picture(&restaurant), format!("Favourite: {}", restaurant.name));
    view! {
        <ListItem detail=parts::summary(&restaurant) title=restaurant.name leading=|| view! { <Image src alt="" ratio="1" /> }>
            <Button variant=Variant::Quiet icon=icons::LuHeart label pressed=is_favourite on_press=toggle />
        </ListItem>
    }
}
