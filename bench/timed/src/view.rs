use explorer::tools::{Filter, GetOrders};
use leptos::prelude::*;
use widget_core::*;
use widget_protocol::data;

use crate::tools::{Time, Timing};

/// A hook is too quick for the browser's clock alone.
const REPEATS: u32 = 200;

#[data]
#[derive(Default)]
struct Count(u32);

impl WidgetState for Count {
    const KEY: &str = "count";
}

fn now() -> f64 {
    window().performance().map_or(0.0, |clock| clock.now())
}

#[component]
pub fn Timed() -> impl IntoView {
    let (page, owner) = (use_tool_result::<GetOrders>(), Owner::current().unwrap_or_default());
    use_view_tool(move |Time { what, region, note }| {
        let started = now();
        let timing = match what.as_str() {
            "query" => {
                let selection = page
                    .read_untracked()
                    .ready()
                    .map(|it| it.data.select(&Filter { region, product: None, note }));
                Some(Timing {
                    milliseconds: now() - started,
                    result: selection.map_or(-1, |it| it.by_week.iter().sum()),
                })
            }
            name => hook(name).map(|hook| {
                (0..REPEATS).for_each(|_| owner.child().with(hook));
                Timing { milliseconds: (now() - started) / f64::from(REPEATS), result: 0 }
            }),
        };
        async move { timing.ok_or(format!("There is nothing called {what}.")) }
    });
    view! { <p>{move || page.read().ready().map(|it| it.data.day.len())}</p> }
}

/// Each sets a hook up and uses it once.
fn hook(name: &str) -> Option<fn()> {
    Some(match name {
        "use_tool_result" => || _ = use_tool_result::<GetOrders>(),
        "use_tool_input" => || _ = use_tool_input::<GetOrders>(),
        "use_partial_input" => || _ = use_partial_input::<GetOrders>(),
        "use_hidden_data" => || _ = use_hidden_data::<GetOrders>(),
        "use_tool" => || _ = use_tool::<GetOrders>(),
        "use_server_data" => || _ = use_server_data::<GetOrders>(),
        "use_widget_state" => || use_widget_state::<Count>().update(|count| count.0 += 1),
        "use_view_tool" => || use_view_tool(|_: Time| async { Err(String::new()) }),
        "use_notices" => || _ = use_notices(),
        "use_supports" => || _ = use_supports(Feature::Download),
        "use_theme" => || _ = use_theme(),
        "use_display_mode" => || _ = use_display_mode(),
        "use_container" => || _ = use_container(),
        "use_safe_area" => || _ = use_safe_area(),
        "use_device" => || _ = use_device(),
        "use_visible" => || _ = use_visible(),
        "use_locale" => || _ = use_locale(),
        "use_direction" => || _ = use_direction(),
        "use_time_zone" => || _ = use_time_zone(),
        "use_format" => || _ = use_format().money(1999, "EUR"),
        _ => return None,
    })
}
