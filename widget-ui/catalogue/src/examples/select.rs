use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let guests = RwSignal::new(2);
    let options = vec![choice(1, "Just me"), choice(2, "Two"), choice(4, "Four")];
    view! { <Select label="Guests" value=guests options /> }
}
