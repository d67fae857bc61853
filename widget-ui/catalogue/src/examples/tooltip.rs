use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! {
        <Tooltip text="Anyone with the link can read it">
            <Button>"Publish"</Button>
        </Tooltip>
    }
}
