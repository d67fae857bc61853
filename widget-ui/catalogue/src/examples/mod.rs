//! One file for each example, which the page both runs and shows.

mod alert;
mod avatar;
mod badge;
mod bar_chart;
mod button;
mod card;
mod carousel;
mod checkbox;
mod code_block;
mod date;
mod dialog;
mod drag_and_drop;
mod empty;
mod error_state;
mod file_picker;
mod form;
mod icon;
mod image;
mod input;
mod line_chart;
mod link;
mod list;
mod map;
mod markdown;
mod menu;
mod popover;
mod progress;
mod radio_group;
mod scatter_chart;
mod segmented;
mod select;
mod shell;
mod skeleton;
mod slider;
mod stack;
mod switch;
mod table;
mod tabs;
mod tag_input;
mod textarea;
mod tooltip;

use leptos::prelude::*;

pub struct Example {
    pub group: &'static str,
    pub name: &'static str,
    pub source: &'static str,
    pub view: fn() -> AnyView,
}

macro_rules! examples {
    ($($group:literal: $($name:ident)+;)+) => {
        pub const ALL: &[Example] = &[$($(Example {
            group: $group,
            name: stringify!($name),
            source: include_str!(concat!(stringify!($name), ".rs")),
            view: || $name::example().into_any(),
        },)+)+];
    };
}

examples! {
    "Layout": card stack list tabs carousel shell;
    "Controls": button input textarea select checkbox radio_group switch slider
        segmented tag_input date file_picker form;
    "Feedback": alert badge skeleton progress empty error_state tooltip menu popover dialog;
    "Content": image avatar icon link code_block markdown;
    "Data": table line_chart bar_chart scatter_chart drag_and_drop map;
}
