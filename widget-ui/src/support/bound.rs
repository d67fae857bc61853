//! Two-way values.

use leptos::prelude::*;

/// A value that a control shows and changes. An `RwSignal` converts into one.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_ui::*};
/// let size = RwSignal::new((4.0, 3.0));
/// let width = Bound::new(move || size.get().0, move |width| size.write().0 = width);
/// view! { <Slider label="Width" value=width /> };
/// ```
pub struct Bound<T: Send + Sync + 'static> {
    pub(crate) value: Signal<T>,
    set: Callback<T>,
}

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
        Self { value: Signal::derive(get), set: Callback::new(set) }
    }

    pub(crate) fn get(self) -> T {
        self.value.get()
    }

    pub(crate) fn peek(self) -> T {
        self.value.get_untracked()
    }

    pub(crate) fn set(self, value: T) {
        self.set.run(value);
    }
}

impl<T: Clone + Send + Sync> From<RwSignal<T>> for Bound<T> {
    fn from(signal: RwSignal<T>) -> Self {
        Self::new(move || signal.get(), move |value| signal.set(value))
    }
}
