use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let bars =
        vec![("North".to_string(), 1200.0), ("South".into(), 860.0), ("West".into(), -240.0)];
    view! { <BarChart label="Change in visitors" bars /> }
}
