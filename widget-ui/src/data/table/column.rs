//! What a table shows of each row.

use std::sync::Arc;

use leptos::prelude::*;

type Read<T, V> = Arc<dyn Fn(&T) -> V + Send + Sync>;

/// A column of a [`Table`](crate::Table), or of a [`csv`](crate::csv) file.
pub struct Column<T> {
    pub(super) title: TextProp,
    pub(super) text: Read<T, String>,
    pub(super) number: Option<Read<T, f64>>,
    pub(super) shown: Option<Read<T, String>>,
    pub(super) width: u32,
}

impl<T: 'static> Column<T> {
    /// Text, which sorts as the user's language does.
    pub fn text(
        title: impl Into<TextProp>,
        read: impl Fn(&T) -> String + Send + Sync + 'static,
    ) -> Self {
        Self { title: title.into(), text: Arc::new(read), number: None, shown: None, width: 120 }
    }

    /// Numbers, aligned to the end. NaN is an empty cell, and sorts last.
    pub fn number(
        title: impl Into<TextProp>,
        read: impl Fn(&T) -> f64 + Send + Sync + 'static,
    ) -> Self {
        let number: Read<T, f64> = Arc::new(read);
        let read = number.clone();
        let digits = move |row: &T| {
            Some(read(row)).filter(|it| it.is_finite()).map(plain).unwrap_or_default()
        };
        Self { number: Some(number), width: 96, ..Self::text(title, digits) }
    }

    /// Sets what the cell shows, such as an amount with its currency. Sorting, filtering and CSV
    /// still use the plain value.
    #[must_use]
    pub fn shown_as(self, show: impl Fn(&T) -> String + Send + Sync + 'static) -> Self {
        Self { shown: Some(Arc::new(show)), ..self }
    }

    /// Sets its least width, in pixels.
    #[must_use]
    pub fn width(self, width: u32) -> Self {
        Self { width, ..self }
    }
}

/// By the browser, since Rust's float formatting would add 15 KB to the page.
fn plain(number: f64) -> String {
    js_sys::JSON::stringify(&number.into()).map(String::from).unwrap_or_default()
}
