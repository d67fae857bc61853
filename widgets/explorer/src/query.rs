//! Filtering and adding up, for the server's text and the view's charts alike.

#[cfg(target_arch = "wasm32")]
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
        for row in 0..self.day.len() {
            let (region, product) = (usize::from(self.region[row]), usize::from(self.product[row]));
            if regions[region]
                && products[product]
                && (note.is_empty() || mentions(&self.note[row], &note))
            {
                let cents = i64::from(self.cents[row]);
                found.rows.push(row as u32);
                found.by_region[region] += cents;
                found.by_product[product] += cents;
                // The year's last day joins its last week.
                found.by_week[usize::from(self.day[row] / 7).min(WEEKS - 1)] += cents;
            }
        }
        found
    }
}

fn passes(wanted: &Option<String>, name: &str) -> bool {
    wanted.as_ref().is_none_or(|wanted| wanted == name)
}

fn mentions(text: &str, wanted: &str) -> bool {
    !text.is_empty() && lowercase(text).contains(wanted)
}

#[cfg(not(target_arch = "wasm32"))]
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
