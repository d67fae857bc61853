use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let day = RwSignal::new("Friday");
    let options = ["Friday", "Saturday", "Sunday"].map(|day| choice(day, day)).into();
    view! {
        <Tabs label="Days" value=day options>
            <p>"The plan for " {day}</p>
        </Tabs>
    }
}
