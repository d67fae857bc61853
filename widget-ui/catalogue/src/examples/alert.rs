use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! {
        <Stack gap=8>
            <Alert>"Prices include tax."</Alert>
            <Alert tone=Tone::Info>"The ferry runs hourly."</Alert>
            <Alert tone=Tone::Success>"Your table is booked."</Alert>
            <Alert tone=Tone::Warning>"Only two seats are left."</Alert>
            <Alert tone=Tone::Danger>"The card was declined."</Alert>
        </Stack>
    }
}
