use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! {
        <List ranked=true>
            <ListItem title="Harbour walk" detail="4 km">"Easy"</ListItem>
            <ListItem title="Ridge path" detail="11 km">"Hard"</ListItem>
        </List>
    }
}
