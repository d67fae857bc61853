//! Things that float over the view. A frame clips them, so the page grows to hold them.

use leptos::prelude::document;
use web_sys::{Element, HtmlElement};

use super::dom::{find_all, is_rtl, set_pixels};

pub const CSS: &str = include_str!("floating.css");

const GAP: f64 = 6.0;

/// Puts an open popover under `anchor`, or over it where only that fits.
pub fn place(floating: &HtmlElement, anchor: &Element) {
    let Some(root) = document().document_element() else { return };
    let (page, anchor_box) = (root.get_bounding_client_rect(), anchor.get_bounding_client_rect());
    set_pixels(floating, "left", 0.0);
    let (width, height) = (f64::from(floating.offset_width()), f64::from(floating.offset_height()));

    let start = if is_rtl(anchor) { anchor_box.right() - width } else { anchor_box.left() };
    let left = start.min(f64::from(root.client_width()) - width - GAP).max(GAP);
    let (under, over) = (anchor_box.bottom() + GAP, anchor_box.top() - GAP - height);
    let goes_over = under + height > root.client_height().into() && over >= 0.0;
    set_pixels(floating, "left", left - page.left());
    set_pixels(floating, "top", if goes_over { over } else { under } - page.top());
    _ = floating.set_attribute("data-placed", "");
    make_room();
}

/// Makes the page tall enough for all that is open, and no taller.
pub fn make_room() {
    let Some(body) = document().body() else { return };
    let bottom = |open: &HtmlElement| {
        open.offset_top() + open.offset_height().max(open.scroll_height()) + 16
    };
    let lowest =
        find_all(&body, ".ui-floating:popover-open, .ui-dialog:modal").iter().map(bottom).max();
    set_pixels(&body, "min-height", lowest.unwrap_or(0).into());
}
