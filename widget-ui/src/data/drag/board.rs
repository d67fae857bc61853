//! The zones and items of a drag area, as the page has them now.

use web_sys::{Element, HtmlElement};

use super::Moved;
use crate::support::dom::{find, find_all};

/// Where an item would land: a zone, and an index among that zone's other items.
#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    pub zone: usize,
    pub index: usize,
}

pub struct Board {
    pub item: HtmlElement,
    pub origin: Spot,
    /// Each zone, with its items but the held one.
    zones: Vec<(HtmlElement, Vec<HtmlElement>)>,
}

pub fn attribute(element: &Element, name: &str) -> String {
    element.get_attribute(name).unwrap_or_default()
}

impl Board {
    /// `None` if the item has gone.
    pub fn read(area: &Element, id: &str) -> Option<Self> {
        let (mut held, mut zones) = (None, Vec::new());
        for (zone, element) in find_all(area, "[data-zone]").into_iter().enumerate() {
            let mut items = find_all(&element, "[data-item]");
            if let Some(index) = items.iter().position(|item| attribute(item, "data-item") == id) {
                held = Some((items.remove(index), Spot { zone, index }));
            }
            zones.push((element, items));
        }
        held.map(|(item, origin)| Self { item, origin, zones })
    }

    /// The nearest spot that exists.
    pub fn clamp(&self, Spot { zone, index }: Spot) -> Spot {
        let zone = zone.min(self.zones.len() - 1);
        Spot { zone, index: index.min(self.zones[zone].1.len()) }
    }

    pub fn spot_at(&self, x: f64, y: f64) -> Option<Spot> {
        let holds_pointer = |zone: &HtmlElement| {
            let edges = zone.get_bounding_client_rect();
            (edges.left()..=edges.right()).contains(&x)
                && (edges.top()..=edges.bottom()).contains(&y)
        };
        let zone = self.zones.iter().position(|(zone, _)| holds_pointer(zone))?;
        let is_above = |item: &&HtmlElement| {
            let edges = item.get_bounding_client_rect();
            edges.top() + edges.height() / 2.0 < y
        };
        Some(Spot { zone, index: self.zones[zone].1.iter().take_while(is_above).count() })
    }

    /// Before the item that holds `element`, or else at the end of its zone.
    pub fn spot_of(&self, element: &Element) -> Option<Spot> {
        let zone = self.zones.iter().position(|(zone, _)| zone.contains(Some(element)))?;
        Some(Spot {
            zone,
            index: self.zones[zone]
                .1
                .iter()
                .take_while(|item| !item.contains(Some(element)))
                .count(),
        })
    }

    /// The element that shows the spot's line: the item after it, or the zone.
    pub fn marker(&self, spot: Spot) -> &HtmlElement {
        let (zone, items) = &self.zones[spot.zone];
        items.get(spot.index).unwrap_or(zone)
    }

    /// Such as `Write the brief: Doing, 2/3`, which needs no translation.
    pub fn describe(&self, Spot { zone, index }: Spot) -> String {
        let (zone, items) = &self.zones[zone];
        let (item, zone) = (attribute(&self.item, "data-label"), attribute(zone, "aria-label"));
        format!("{item}: {zone}, {}/{}", index + 1, items.len() + 1)
    }

    pub fn moved_to(&self, Spot { zone, index }: Spot) -> Moved {
        Moved {
            item: attribute(&self.item, "data-item"),
            zone: attribute(&self.zones[zone].0, "data-zone"),
            index,
        }
    }

    pub fn focus_handle(&self) {
        _ = find(&self.item, ".ui-handle").map(|handle| handle.focus());
    }
}
