use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! {
        <Popover label="Opening hours">
            <p>"Tuesday to Sunday, from 9 to 5."</p>
        </Popover>
    }
}
