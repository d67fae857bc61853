use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! {
        <Row>
            <Badge>"Draft"</Badge>
            <Badge tone=Tone::Success>"Paid"</Badge>
            <Badge tone=Tone::Danger>"Overdue"</Badge>
        </Row>
    }
}
