use leptos::prelude::*;

use crate::support::style::use_style;

/// One of [`icons`](crate::icons).
pub type IconData = &'static icondata_core::IconData;

/// An icon in the colour of the text. Screen readers skip it, so put its meaning in words too.
#[component]
pub fn Icon(
    /// One of [`icons`](crate::icons).
    #[prop(into)]
    icon: Signal<IconData>,
) -> impl IntoView {
    use_style(
        ".ui-icon{flex:none;width:1.15em;height:1.15em;vertical-align:-.2em;fill:none;stroke:currentColor;\
         stroke-width:2;stroke-linecap:round;stroke-linejoin:round}",
    );
    // The line breaks between shapes would count as text of the button that holds the icon.
    let shapes = move || icon.get().data.lines().collect::<String>();
    view! { <svg class="ui-icon" viewBox="0 0 24 24" aria-hidden="true" inner_html=shapes /> }
}
