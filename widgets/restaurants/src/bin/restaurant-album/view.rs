#[cfg(test)]
mod tests;

use leptos::prelude::*;
use restaurants::{
    parts,
    tools::{Restaurant, ShowRestaurantAlbum},
};
use widget_ui::{Button, Image, icons};

#[component]
pub fn Album() -> impl IntoView {
    parts::frame::<ShowRestaurantAlbum>("Dishes of Larkhaven", true, |restaurants| {
        view! { <Viewer restaurants /> }.into_any()
    })
}

#[component]
fn Viewer(restaurants: Vec<Restaurant>) -> impl IntoView {
    let (open, count) = (RwSignal::new(0), restaurants.len());
    let thumbnail = |(index, restaurant): (usize, &Restaurant)| {
        view! {
            <button aria-current=move || (open.get() == index).to_string() on:click=move |_| open.set(index)>
                <Image src=parts::picture(restaurant) alt=restaurant.dish.clone() ratio="1" />
            </button>
        }
    };
    let thumbnails = restaurants.iter().enumerate().map(thumbnail).collect_view();
    let shown = Memo::new(move |_| restaurants[open.get()].clone());
    let turn = move |by: usize| open.set((open.get_untracked() + by) % count);
    view! {
        <div class="album">
            <figure>
                <Image src=move || parts::picture(&shown.read()) alt=move || shown.get().dish ratio="3/2" />
                <figcaption>
                    <div aria-live="polite">
                        <h2>{move || shown.get().dish}</h2>
                        <p class="ui-muted">{move || format!("{} · {} of {count}", shown.read().name, open.get() + 1)}</p>
                    </div>
                    <Button icon=icons::LuChevronLeft label="Previous" on_press=move || turn(count - 1) />
                    <Button icon=icons::LuChevronRight label="Next" on_press=move || turn(1) />
                </figcaption>
            </figure>
            <div class="thumbnails">{thumbnails}</div>
        </div>
    }
}
