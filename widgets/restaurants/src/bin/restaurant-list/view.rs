use leptos::prelude::*;
use restaurants::{
    parts,
    tools::{Restaurant, ShowRestaurantList},
};
use widget_core::{ModelContext, WidgetState, use_host, use_widget_state};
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
    parts::frame::<ShowRestaurantList>("Best in Larkhaven", false, |restaurants| {
        view! { <List ranked=true>{restaurants.into_iter().map(row).collect_view()}</List> }
            .into_any()
    })
}

fn row(restaurant: Restaurant) -> impl IntoView {
    let (host, favourites, name) =
        (use_host(), use_widget_state::<Favourites>(), StoredValue::new(restaurant.name.clone()));
    let is_favourite = move || favourites.get().names.contains(&name.read_value());
    let toggle = move || {
        let (name, add) = (name.get_value(), !is_favourite());
        favourites.update(move |Favourites { names }| {
            names.retain(|other| *other != name);
            names.extend(add.then(|| name.clone()));
        });
        let names = Some(favourites.get().names.join(", ")).filter(|names| !names.is_empty());
        let text =
            format!("The user's favourite restaurants: {}.", names.as_deref().unwrap_or("none"));
        host.spawn(host.set_model_context(ModelContext::default().text(&text)));
    };
    let (src, label) = (parts::picture(&restaurant), format!("Favourite: {}", restaurant.name));
    view! {
        <ListItem detail=parts::summary(&restaurant) title=restaurant.name leading=|| view! { <Image src alt="" ratio="1" /> }>
            <Button variant=Variant::Quiet icon=icons::LuHeart label pressed=is_favourite on_press=toggle />
        </ListItem>
    }
}
