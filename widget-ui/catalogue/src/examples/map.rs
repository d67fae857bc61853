use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let at = |latitude, longitude| Place { latitude, longitude };
    let marker = |place, text: &str| Marker { place, text: text.into(), label: "Stop".into() };
    let markers = vec![marker(at(45.51, 4.80), "A"), marker(at(45.52, 4.83), "B")];
    let points = vec![at(45.4, 4.75), at(45.6, 4.86), at(45.6, 4.87), at(45.4, 4.76)];
    let shapes = vec![Shape { terrain: Terrain::Water, points }];
    let chosen = RwSignal::new(0);
    view! {
        <Map label="Stops" markers shapes is_selected=move |index: usize| chosen.get() == index
            on_select=move |index: usize| chosen.set(index) />
    }
}
