//! Two-way values.

use std::sync::Arc;

use leptos::prelude::*;

use super::text::Shared;

/// A value that a control shows and changes. An `RwSignal` converts into one.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_ui::*};
/// let size = RwSignal::new((4.0, 3.0));
/// let width = Bound::new(move || size.get().0, move |width| size.write().0 = width);
/// view! { <Slider label="Width" value=width /> };
/// ```
pub struct Bound<T: Send + Sync + 'static>(StoredValue<(Shared<T>, Setter<T>)>);

type Setter<T> = Arc<dyn Fn(T) + Send + Sync>;

impl<T: Send + Sync> Clone for Bound<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Bound<T> {}

impl<T: Clone + Send + Sync> Bound<T> {
    /// A value that lives elsewhere, such as in a field of the saved state.
    pub fn new(
        get: impl Fn() -> T + Send + Sync + 'static,
        set: impl Fn(T) + Send + Sync + 'static,
    ) -> Self {
        Self(StoredValue::new((Arc::new(get), Arc::new(set))))
    }

    pub(crate) fn reader(self) -> Shared<T> {
        self.0.get_value().0
    }

    pub(crate) fn get(self) -> T {
        self.reader()()
    }

    pub(crate) fn peek(self) -> T {
        untrack(|| self.get())
    }

    pub(crate) fn set(self, value: T) {
        self.0.get_value().1(value);
    }
}

impl<T: Clone + Send + Sync> From<RwSignal<T>> for Bound<T> {
    fn from(signal: RwSignal<T>) -> Self {
        Self::new(move || signal.get(), move |value| signal.set(value))
    }
}
