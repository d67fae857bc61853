use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let line = |name: &str, values: [f64; 6]| Series {
        name: name.into(),
        points: (1..).map(f64::from).zip(values).collect(),
    };
    let series = vec![
        line("Coast", [9.0, 10.0, 12.0, 14.0, 17.0, 20.0]),
        line("Hills", [2.0, 4.0, 8.0, 12.0, 18.0, 23.0]),
    ];
    view! { <LineChart label="Degrees by month" series /> }
}
