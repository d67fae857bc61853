use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let busy = RwSignal::new(false);
    view! {
        <Row>
            <Button variant=Variant::Primary busy on_press=move || busy.set(true)>"Save"</Button>
            <Button on_press=move || busy.set(false)>"Cancel"</Button>
            <Button variant=Variant::Danger disabled=busy>"Delete"</Button>
            <Button variant=Variant::Quiet icon=icons::LuShare2 label="Share" />
        </Row>
    }
}
