use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let source = "## Packing\n\
        Bring **boots** and a [map](https://example.com). Raw <b>HTML</b> stays `text`.\n\n\
        - Water\n- Lunch\n\n\
        | Day | km |\n|---|---|\n| Friday | 4 |";
    view! { <Markdown source /> }
}
