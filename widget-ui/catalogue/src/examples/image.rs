use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let src = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 6 2'>\
               <path d='M0 0h6v2H0' fill='%23bde'/><path d='M0 2 2 .6l1 .8L4 .9 6 2' fill='%23487'/></svg>";
    view! { <Image src alt="Green hills" ratio="3/1" /> }
}
