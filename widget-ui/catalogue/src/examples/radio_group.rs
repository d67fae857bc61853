use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let express = RwSignal::new(false);
    let options = vec![choice(false, "Standard"), choice(true, "Express")];
    view! { <RadioGroup label="Delivery" value=express options /> }
}
