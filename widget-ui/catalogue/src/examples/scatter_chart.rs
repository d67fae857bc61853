use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let points = (1..80).map(|n| (f64::from(n), f64::from(n * 12 + n * 7919 % 300))).collect();
    let series = vec![Series { name: "Walks".into(), points }];
    view! { <ScatterChart label="Calories by minutes" series /> }
}
