use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let day = RwSignal::new("2027-03-05".to_string());
    let stay = RwSignal::new(("2027-03-05".to_string(), "2027-03-08".to_string()));
    view! {
        <Stack>
            <DateInput label="Day" value=day min="2027-01-01" />
            <DateRange start_label="Arrive" end_label="Leave" value=stay />
        </Stack>
    }
}
