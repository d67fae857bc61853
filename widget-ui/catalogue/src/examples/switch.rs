use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let remind = RwSignal::new(false);
    view! { <Switch label="Remind me" value=remind /> }
}
