use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let stop = |number| view! { <Card>"Stop " {number}<br /><br /><br /></Card> };
    view! {
        <Carousel label="Stops" width=140>
            {(1..=8).map(stop).collect_view()}
        </Carousel>
    }
}
