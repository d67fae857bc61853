#[cfg(test)]
mod tests;

use leptos::prelude::*;
use restaurants::{
    parts,
    tools::{Restaurant, ShowRestaurantMap},
};
use widget_core::{WidgetState, use_widget_state};
use widget_protocol::serde::{Deserialize, Serialize};
use widget_ui::{Bound, Image, Map, Marker, Place, Variant, Viewport};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(crate = "widget_protocol::serde")]
struct Looking {
    viewport: Option<Viewport>,
    selected: Option<u32>,
}

impl WidgetState for Looking {
    const KEY: &str = "map";
}

#[component]
pub fn RestaurantMap() -> impl IntoView {
    parts::frame::<ShowRestaurantMap>("Eating in Larkhaven", true, |restaurants| {
        view! { <Places restaurants /> }.into_any()
    })
}

#[component]
fn Places(restaurants: Vec<Restaurant>) -> impl IntoView {
    let looking = use_widget_state::<Looking>();
    let marker = |it: &Restaurant| Marker {
        place: Place { latitude: it.latitude, longitude: it.longitude },
        text: parts::stars(it),
        label: it.name.clone(),
    };
    let markers = restaurants.iter().map(marker).collect();
    let all = StoredValue::new(restaurants);
    let selected = Memo::new(move |_| {
        all.read_value().iter().position(|it| Some(it.id) == looking.get().selected).unwrap_or(0)
    });
    let select = move |index: usize| {
        let id = all.read_value()[index].id;
        looking.update(move |it| it.selected = Some(id));
    };
    let viewport = Bound::new(
        move || looking.get().viewport,
        move |new| looking.update(move |it| it.viewport = new),
    );
    view! {
        <div class="places">
            <Map label="Restaurants on a map" markers viewport shapes=samples::town() tiles=samples::tiles()
                is_selected=move |index: usize| selected.get() == index on_select=select />
            <section aria-label="Selected restaurant" aria-live="polite">{move || inspector(all.read_value()[selected.get()].clone())}</section>
        </div>
    }
}

/// A strip under the map, which in fullscreen becomes a panel with more in it.
fn inspector(restaurant: Restaurant) -> AnyView {
    let (src, summary) = (parts::picture(&restaurant), parts::summary(&restaurant));
    let button = parts::plan_button(&restaurant, Variant::Primary);
    view! {
        <Image src alt="" />
        <div><h2>{restaurant.name}</h2><p class="ui-muted">{summary}</p></div>
        <div class="more">
            <p>{restaurant.description}</p>
            <dl>
                <dt>"Known for"</dt><dd>{restaurant.dish}</dd>
                <dt>"District"</dt><dd>{restaurant.district}</dd>
                <dt>"Open"</dt><dd>{restaurant.hours}</dd>
            </dl>
        </div>
        {button}
    }
    .into_any()
}
