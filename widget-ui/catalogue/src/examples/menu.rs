use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let last = RwSignal::new("");
    view! {
        <Row>
            <Menu label="More">
                <MenuItem on_press=move || last.set("Renamed")>"Rename"</MenuItem>
                <MenuItem on_press=move || last.set("Archived")>"Archive"</MenuItem>
            </Menu>
            <output>{last}</output>
        </Row>
    }
}
