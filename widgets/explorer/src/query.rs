//! Filtering and adding up, for the server's text and the view's charts alike.

#[widget_protocol::view_only]
use widget_ui::lowercase;

use crate::tools::{Filter, Orders, PRODUCTS, REGIONS, Summary};

pub const WEEKS: usize = 52;

/// The orders that pass a filter, and their revenue in cents.
#[derive(Clone, PartialEq)]
pub struct Selection {
    pub rows: Vec<u32>,
    pub by_region: [i64; REGIONS.len()],
    pub by_product: [i64; PRODUCTS.len()],
    pub by_week: [i64; WEEKS],
}

impl Filter {
    /// The same filter with each name spelt as the data has it, or what is wrong with it.
    pub fn checked(self) -> Result<Self, String> {
        let known = |field: &str, wanted: Option<String>, names: &[&str]| {
            let Some(wanted) = wanted else { return Ok(None) };
            let name = names.iter().find(|name| name.eq_ignore_ascii_case(wanted.trim()));
            name.map(|name| Some(name.to_string()))
                .ok_or_else(|| format!("`{field}` must be one of {}.", names.join(", ")))
        };
        Ok(Self {
            region: known("region", self.region, &REGIONS)?,
            product: known("product", self.product, &PRODUCTS)?,
            note: self.note,
        })
    }
}

impl Orders {
    /// Adds a page. `None`, and no change, if its lists do not describe orders.
    pub fn append(&mut self, mut page: Self) -> Option<()> {
        let lengths = [
            page.region.len(),
            page.product.len(),
            page.quantity.len(),
            page.cents.len(),
            page.note.len(),
        ];
        let are_under =
            |indices: &[u8], count: usize| indices.iter().all(|index| usize::from(*index) < count);
        let is_sound = lengths == [page.day.len(); 5]
            && are_under(&page.region, REGIONS.len())
            && are_under(&page.product, PRODUCTS.len());
        is_sound.then(|| {
            self.day.append(&mut page.day);
            self.region.append(&mut page.region);
            self.product.append(&mut page.product);
            self.quantity.append(&mut page.quantity);
            self.cents.append(&mut page.cents);
            self.note.append(&mut page.note);
        })
    }

    pub fn select(&self, filter: &Filter) -> Selection {
        let (regions, products) = (
            REGIONS.map(|it| passes(&filter.region, it)),
            PRODUCTS.map(|it| passes(&filter.product, it)),
        );
        let note = lowercase(filter.note.as_deref().unwrap_or_default().trim());
        let mut found =
            Selection { rows: Vec::new(), by_region: [0; _], by_product: [0; _], by_week: [0; _] };
        // Plain slices, since a build for size does not inline `Vec`'s indexing or an iterator's `zip`.
        let (days, in_region, of_product, amounts, notes) =
            (&*self.day, &*self.region, &*self.product, &*self.cents, &*self.note);
        for row in 0..days.len() {
            let (region, product) = (in_region[row] as usize, of_product[row] as usize);
            if regions[region] & products[product]
                && (note.is_empty() || !notes[row].is_empty() && mentions(&notes[row], &note))
            {
                let (cents, day) = (amounts[row] as i64, days[row]);
                found.rows.push(row as u32);
                found.by_region[region] += cents;
                found.by_product[product] += cents;
                // The year's last day joins its last week.
                found.by_week[usize::from(day / 7).min(WEEKS - 1)] += cents;
            }
        }
        found
    }
}

fn passes(wanted: &Option<String>, name: &str) -> bool {
    wanted.as_ref().is_none_or(|wanted| wanted == name)
}

/// `wanted` is in lower case, and not empty.
fn mentions(text: &str, wanted: &str) -> bool {
    let (bytes, start) = (text.as_bytes(), wanted.as_bytes()[0]);
    match wanted.is_ascii() {
        true => (0..(bytes.len() + 1).saturating_sub(wanted.len())).any(|at| {
            bytes[at] | 0x20 == start | 0x20
                && bytes[at..at + wanted.len()].eq_ignore_ascii_case(wanted.as_bytes())
        }),
        false => lowercase(text).contains(wanted),
    }
}

#[widget_protocol::server_only]
fn lowercase(text: &str) -> String {
    text.to_lowercase()
}

impl Selection {
    pub fn summary(&self) -> Summary {
        let named = |names: &[&str], cents: &[i64]| {
            names.iter().map(|name| name.to_string()).zip(cents.iter().copied()).collect()
        };
        Summary {
            orders: self.rows.len() as u32,
            revenue: self.by_region.iter().sum(),
            by_region: named(&REGIONS, &self.by_region),
            by_product: named(&PRODUCTS, &self.by_product),
        }
    }
}
