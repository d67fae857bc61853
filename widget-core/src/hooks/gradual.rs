//! Drawing the top of a long list first.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{Halves, set_if_changed};
use crate::browser::{callback::Callback, global, timer};

/// More than a screen holds.
const FIRST: usize = 100;
/// A frame that is off screen is never painted, so the rest waits this long at most.
const PATIENCE_MS: f64 = 100.0;

/// Shows the start of a long list a frame before the rest.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let names = RwSignal::new(vec![String::new(); 5000]);
/// let gradual = use_gradual();
/// let rows = move || {
///     let names = names.read();
///     names[..gradual.count(names.len())].iter().map(|name| view! { <p>{name.clone()}</p> }).collect_view()
/// };
/// ```
pub fn use_gradual() -> Gradual {
    Gradual { is_whole: signal(false) }
}

/// A handle from [`use_gradual`].
#[derive(Clone, Copy)]
pub struct Gradual {
    is_whole: Halves<bool>,
}

impl Gradual {
    /// How many of `total` rows to draw now. It is reactive, and holds rows back only the first time.
    pub fn count(self, total: usize) -> usize {
        if total <= FIRST || self.is_whole.0.get() {
            return total;
        }
        let release = move |delay| {
            spawn_local(async move {
                timer::sleep(delay).await;
                set_if_changed(self.is_whole, true);
            });
        };
        let painting = Callback::new(Box::new(move |_| release(0.0))).into_function();
        global().invoke("requestAnimationFrame", &[painting]);
        release(PATIENCE_MS);
        FIRST
    }
}
