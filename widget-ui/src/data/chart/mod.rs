//! Charts. Their text is HTML and their marks are SVG, so they stretch to any width and stay sharp.

mod axis;
mod bar;
mod plot;

pub use bar::*;
use leptos::prelude::*;
pub use plot::*;
use widget_core::use_format;

use crate::support::style::use_style;

/// Writes a value on an axis or beside a bar.
type Writer = Callback<f64, String>;

/// The author's writer, or else short numbers.
fn writer(given: Option<Writer>) -> Writer {
    use_style(include_str!("chart.css"));
    let format = use_format();
    given.unwrap_or_else(|| Callback::new(move |value| format.compact(value)))
}

/// Every label and bar is one of these, so that a page holds the code to update only one kind.
fn mark(class: &'static str, style: String, words: String) -> impl IntoView {
    view! { <span class=class style=style>{words}</span> }
}
