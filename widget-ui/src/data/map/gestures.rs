//! Dragging and pinching.

use js_sys::Math;
use leptos::ev::{MouseEvent, PointerEvent};

use super::camera::{Camera, Pair};
use crate::support::dom;

/// The pointers that are down, each with its offset from the map's middle.
#[derive(Default)]
pub struct Pointers(Vec<(i32, Pair)>);

pub fn offset(event: &MouseEvent) -> Pair {
    let edges = dom::listener(event).get_bounding_client_rect();
    let (x, y) = (f64::from(event.client_x()), f64::from(event.client_y()));
    (x - edges.left() - edges.width() / 2.0, y - edges.top() - edges.height() / 2.0)
}

impl Pointers {
    pub fn down(&mut self, event: &PointerEvent) {
        if event.button() == 0 && dom::closest(event, "button").is_none() {
            _ = dom::listener(event).set_pointer_capture(event.pointer_id());
            self.0.push((event.pointer_id(), offset(event)));
        }
    }

    /// Returns whether it was the last.
    pub fn up(&mut self, event: &PointerEvent) -> bool {
        self.0.extract_if(.., |(id, _)| *id == event.pointer_id()).count() > 0 && self.0.is_empty()
    }

    /// The camera that keeps the same ground under the pointers.
    pub fn moved(&mut self, event: &PointerEvent, camera: Camera) -> Option<Camera> {
        let (from, spread) = self.middle_and_spread()?;
        self.0.iter_mut().find(|(id, _)| *id == event.pointer_id())?.1 = offset(event);
        let (to, new_spread) = self.middle_and_spread()?;
        Some(
            camera
                .panned((from.0 - to.0, from.1 - to.1))
                .zoomed(Math::log2(new_spread / spread), to),
        )
    }

    fn middle_and_spread(&self) -> Option<(Pair, f64)> {
        let (a, b) = (self.0.first()?.1, self.0.last()?.1);
        Some((((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0), Math::hypot(a.0 - b.0, a.1 - b.1).max(1.0)))
    }
}
