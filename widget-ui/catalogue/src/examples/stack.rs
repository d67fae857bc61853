use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    view! {
        <Stack gap=8>
            <Row spread=true><strong>"Total"</strong><span>"$42.00"</span></Row>
            <Grid min=80><span>"One"</span><span>"Two"</span><span>"Three"</span></Grid>
        </Stack>
    }
}
