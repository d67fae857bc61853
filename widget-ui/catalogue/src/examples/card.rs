use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! {
        <Card>
            <h3>"Harbour walk"</h3>
            <p class="ui-muted">"4 km, flat, and open all year."</p>
        </Card>
    }
}
