use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! { <p><Icon icon=icons::LuMapPin /> " Ferry pier"</p> }
}
