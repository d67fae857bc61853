use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! {
        <Stack>
            <Progress label="Uploading" value=0.6 />
            <Progress label="Searching" />
        </Stack>
    }
}
