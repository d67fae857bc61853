//! The options of a select, a radio group or tabs.

use leptos::prelude::*;

use super::Bound;

/// A value to choose, with its label. See [`choice`].
#[derive(Clone)]
pub struct Choice<T> {
    value: T,
    label: TextProp,
}

/// A value to choose, with its label.
pub fn choice<T>(value: T, label: impl Into<TextProp>) -> Choice<T> {
    Choice { value, label: label.into() }
}

/// Choices by position, so that a control's code is in the page once for all value types.
pub struct Choices {
    pub labels: Vec<TextProp>,
    /// Past the end if the value is not among them.
    pub chosen: Bound<usize>,
}

impl Choices {
    pub fn of<T: Clone + PartialEq + Send + Sync>(
        bound: Bound<T>,
        options: Vec<Choice<T>>,
    ) -> Self {
        let (values, labels): (Vec<T>, _) =
            options.into_iter().map(|it| (it.value, it.label)).unzip();
        let known = values.clone();
        let position = move || {
            let current = bound.get();
            known.iter().position(|value| *value == current).unwrap_or(usize::MAX)
        };
        let choose = move |index: usize| {
            if let Some(value) = values.get(index) {
                bound.set(value.clone());
            }
        };
        Self { labels, chosen: Bound::new(position, choose) }
    }
}
