//! Private state that outlives a remount.

mod document;
mod saver;

use std::{cell::RefCell, rc::Rc};

use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use self::saver::Saver;
use super::{Halves, follow, set_if_changed, shared, use_host};
use crate::{Json, bridge::Payload, session::Topic};

/// A type that a widget saves, through [`use_widget_state`].
pub trait WidgetState:
    Serialize + DeserializeOwned + Default + Clone + Send + Sync + 'static
{
    /// Names this state among the widget's others. Keep it when the type is renamed.
    const KEY: &'static str;

    /// Raise it when a saved value would no longer decode, or would mean something else.
    const VERSION: u32 = 1;

    /// Converts a value that an earlier version saved. With `None`, the widget starts from the
    /// default and the old value is set aside.
    fn migrate(version: u32, saved: &Json) -> Option<Self> {
        _ = (version, saved);
        None
    }
}

/// State that belongs to this widget instance, comes back when the host remounts it, and reaches
/// neither the model nor the server.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*, widget_protocol::data};
/// #[data]
/// #[derive(Default)]
/// struct Filter {
///     hide_done: bool,
/// }
///
/// impl WidgetState for Filter {
///     const KEY: &str = "filter";
/// }
///
/// let filter = use_widget_state::<Filter>();
/// let toggle = move |_| filter.update(|filter| filter.hide_done = !filter.hide_done);
/// view! { <input type="checkbox" prop:checked=move || filter.get().hide_done on:change=toggle /> };
/// ```
///
/// Every component that asks for `T` gets the same state. Where the host saves none, it is kept
/// in the browser's storage, or else in memory. To tell the model something, use
/// [`use_model_context`](crate::use_model_context).
///
/// # Panics
///
/// If two types have the same [`KEY`](WidgetState::KEY).
pub fn use_widget_state<T: WidgetState>() -> Saved<T> {
    let host = use_host();
    *shared(|| Saved::new(Saver::of(host)))
}

/// A handle from [`use_widget_state`].
pub struct Saved<T: 'static> {
    value: Halves<T>,
    restored: Halves<bool>,
    slot: StoredValue<Rc<Slot<T>>, LocalStorage>,
}

impl<T> Clone for Saved<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Saved<T> {}

type Change<T> = Box<dyn Fn(&mut T)>;

struct Slot<T> {
    saver: Rc<Saver>,
    /// The host's entry that the value was restored from.
    source: RefCell<Json>,
    /// Changes made while the host's state may still be on its way, to apply again over it.
    early: RefCell<Vec<Change<T>>>,
}

impl<T: WidgetState> Saved<T> {
    fn new(saver: Rc<Saver>) -> Self {
        saver.claim(T::KEY);
        let slot = Rc::new(Slot { saver, source: Json::NULL.into(), early: RefCell::default() });
        let saved = Self {
            value: signal(T::default()),
            restored: signal(false),
            slot: StoredValue::new_local(slot),
        };
        for topic in [Topic::Context, Topic::Hidden, Topic::Result] {
            follow(topic, Rc::new(move |_| saved.restore()));
        }
        saved
    }

    /// A copy of the value. It is reactive.
    pub fn get(self) -> T {
        self.value.0.get()
    }

    /// The value, as a signal.
    pub fn signal(self) -> ReadSignal<T> {
        self.value.0
    }

    /// Whether it is known what was saved. Until then the value starts from the default.
    pub fn is_restored(self) -> ReadSignal<bool> {
        self.restored.0
    }

    /// Replaces the value, and saves it.
    pub fn set(self, value: T) {
        self.update(move |state| state.clone_from(&value));
    }

    /// Changes the value, and saves it. A change made before the saved state has come is applied
    /// again over that. A value past the host's cap stays in memory, and the user is told.
    pub fn update(self, change: impl Fn(&mut T) + 'static) {
        self.value.1.update(&change);
        let slot = self.slot.get_value();
        slot.early.borrow_mut().push(Box::new(change));
        self.save(&slot);
    }

    fn restore(self) {
        let slot = self.slot.get_value();
        let Some(document) = slot.saver.document() else { return };
        let entry = document.entry(T::KEY);
        if !slot.saver.has_written(T::KEY) && !entry.same_as(&slot.source.borrow()) {
            let mut value = document::decode::<T>(&entry).unwrap_or_default();
            slot.early.borrow().iter().for_each(|change| change(&mut value));
            slot.source.replace(entry);
            self.value.1.set(value);
        }
        set_if_changed(self.restored, true);
        if !slot.early.borrow().is_empty() {
            self.save(&slot);
        }
    }

    fn save(self, slot: &Slot<T>) {
        if !slot.saver.is_final() {
            return;
        }
        slot.early.take();
        let replaced = slot.source.replace(Json::NULL);
        let is_unreadable = !replaced.0.is_null() && document::decode::<T>(&replaced).is_none();
        let entry = self.value.0.with_untracked(document::encode);
        slot.saver.save(T::KEY, entry, is_unreadable.then_some(replaced));
    }
}
