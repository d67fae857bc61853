//! Charts. Their text is HTML and their marks are SVG, so they stretch to any width and stay sharp.

mod axis;
mod bar;
mod plot;

pub use bar::*;
use leptos::prelude::*;
pub use plot::*;

const CSS: &str = include_str!("chart.css");

/// Every label and bar is one of these, so that a page holds the code to update only one kind.
fn mark(class: &'static str, style: String, words: String) -> impl IntoView {
    view! { <span class=class style=style>{words}</span> }
}
