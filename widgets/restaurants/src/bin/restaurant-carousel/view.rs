#[cfg(test)]
mod tests;

use leptos::prelude::*;
use restaurants::{
    parts,
    tools::{Restaurant, ShowRestaurantCarousel},
};
use widget_ui::{Card, Carousel, Image, Variant};

#[component]
pub fn Cards() -> impl IntoView {
    parts::frame::<ShowRestaurantCarousel>("Where to eat", false, |restaurants| {
        view! { <Carousel label="Restaurants">{restaurants.into_iter().map(card).collect_view()}</Carousel> }.into_any()
    })
}

fn card(restaurant: Restaurant) -> impl IntoView {
    let (src, summary) = (parts::picture(&restaurant), parts::summary(&restaurant));
    let button = parts::plan_button(&restaurant, Variant::Secondary);
    view! {
        <Card>
            <Image src alt=restaurant.dish />
            <div>
                <h2>{restaurant.name}</h2>
                <p class="ui-muted">{summary}</p>
                <p>{restaurant.description}</p>
            </div>
            {button}
        </Card>
    }
}
