//! Small services of the browser.

use std::cell::Cell;

use leptos::{html::Div, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent, ResizeObserver};

/// An element id that is unique in the page.
pub fn new_id() -> String {
    thread_local!(static LAST: Cell<u32> = const { Cell::new(0) });
    LAST.set(LAST.get() + 1);
    format!("ui-{}", LAST.get())
}

pub fn find_all(within: &Element, selector: &str) -> Vec<HtmlElement> {
    let Ok(nodes) = within.query_selector_all(selector) else { return Vec::new() };
    (0..nodes.length()).filter_map(|index| nodes.item(index)).map(JsCast::unchecked_into).collect()
}

pub fn find(within: &Element, selector: &str) -> Option<HtmlElement> {
    Some(within.query_selector(selector).ok()??.unchecked_into())
}

/// The event's target, or the nearest element around it, that matches.
pub fn closest(event: &Event, selector: &str) -> Option<HtmlElement> {
    Some(event.target()?.unchecked_into::<Element>().closest(selector).ok()??.unchecked_into())
}

/// The element whose listener is running.
pub fn listener(event: &Event) -> HtmlElement {
    event.current_target().unwrap_throw().unchecked_into()
}

pub fn matches(element: &Element, selector: &str) -> bool {
    element.matches(selector) == Ok(true)
}

pub fn is_rtl(element: &Element) -> bool {
    matches(element, ":dir(rtl)")
}

/// Scrolls as little as brings `element` into sight.
pub fn reveal(element: &Element) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

pub fn set_pixels(element: &HtmlElement, property: &str, pixels: f64) {
    _ = HtmlElement::style(element).set_property(property, &format!("{}px", pixels.round() as i32));
}

/// An arrow key as steps along the line of text and down the page.
pub fn arrow(event: &KeyboardEvent) -> Option<(isize, isize)> {
    let right = if is_rtl(&listener(event)) { -1 } else { 1 };
    Some(match event.key().as_str() {
        "ArrowRight" => (right, 0),
        "ArrowLeft" => (-right, 0),
        "ArrowDown" => (0, 1),
        "ArrowUp" => (0, -1),
        _ => return None,
    })
}

/// Moves the focus among `items` by the arrows, Home and End. Gives the position that it moved to.
pub fn rove(event: &KeyboardEvent, items: &[HtmlElement]) -> Option<usize> {
    let last = items.len().checked_sub(1)?;
    let current = items.iter().position(|item| matches(item, ":focus")).unwrap_or(0);
    let next = match event.key().as_str() {
        "Home" => 0,
        "End" => last,
        _ => arrow(event)
            .map(|(x, y)| (current + items.len()).wrapping_add_signed(x + y) % items.len())?,
    };
    event.prevent_default();
    _ = items[next].focus();
    Some(next)
}

/// An element's width and height.
pub fn use_size(node: NodeRef<Div>) -> ReadSignal<(f64, f64)> {
    struct Observing(
        ResizeObserver,
        #[expect(dead_code, reason = "held to be dropped")] Closure<dyn Fn()>,
    );
    impl Drop for Observing {
        fn drop(&mut self) {
            self.0.disconnect();
        }
    }
    let (size, set_size) = signal((0.0, 0.0));
    Effect::new(move |_| {
        let element = node.get()?;
        let measured = element.clone();
        let measure = move || {
            _ = set_size.try_set((measured.client_width().into(), measured.client_height().into()))
        };
        // Observers are paused in a frame that is off screen.
        measure();
        let measure = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        Some(Observing(observer, measure))
    });
    size
}
