//! Bulk data, which a view loads in parts and the model never reads.

use std::ops::Range;

use crate::data;

/// A part of some data. A view loads all the parts with `use_pages`.
#[data]
pub struct Page<D> {
    /// This part.
    pub data: D,
    /// The cursors of further parts, in order, which no earlier page has named. A page may name only
    /// the next. If it names more, they load at the same time.
    pub next: Vec<String>,
}

impl<D> Page<D> {
    /// The page of `total` rows that `cursor` names, or with none the first. `rows` gives its data.
    ///
    /// Gives nothing for a cursor that no page has named.
    pub fn of_rows(
        total: usize,
        per_page: usize,
        cursor: Option<&str>,
        rows: impl FnOnce(Range<usize>) -> D,
    ) -> Option<Self> {
        let mut starts = (per_page..total).step_by(per_page);
        let (start, next) = match cursor {
            None => (0, starts.map(|start| start.to_string()).collect()),
            Some(cursor) => (starts.find(|start| cursor.parse() == Ok(*start))?, Vec::new()),
        };
        Some(Self { data: rows(start..total.min(start + per_page)), next })
    }
}
