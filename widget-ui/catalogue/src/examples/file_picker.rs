use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let picked = RwSignal::new("PDF or text".to_string());
    let pick = move |file: leptos::web_sys::File| picked.set(file.name());
    view! { <FilePicker label="Add a file" hint=picked accept=".pdf,.txt" on_pick=pick /> }
}
