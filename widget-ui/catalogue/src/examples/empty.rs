use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! { <Empty icon=icons::LuSearch title="No matches" detail="Try fewer words." /> }
}
