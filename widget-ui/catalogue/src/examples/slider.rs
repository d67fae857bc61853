use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let distance = RwSignal::new(5.0);
    view! { <Slider label="Distance" value=distance max=20.0 format=|km: f64| format!("{km} km") /> }
}
