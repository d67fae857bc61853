use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let days = RwSignal::new(7);
    let options = vec![choice(1, "Day"), choice(7, "Week"), choice(30, "Month")];
    view! { <Segmented label="Period" value=days options /> }
}
