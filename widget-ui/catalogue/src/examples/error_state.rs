use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let tries = RwSignal::new(1);
    let detail = move || format!("Attempt {} timed out.", tries.get());
    view! { <ErrorState title="No forecast" detail on_retry=move || *tries.write() += 1 /> }
}
