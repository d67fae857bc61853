//! Drawing the top of a long list first.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::{Halves, set_if_changed};
use crate::browser::window;

/// More than a screen holds.
const FIRST: usize = 100;
/// A frame that is off screen is never painted, so the rest waits this long at most.
const PATIENCE_MS: u32 = 100;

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
        let release = move || set_if_changed(self.is_whole, true);
        let after = move |delay| _ = Timeout::new(delay, release).forget();
        let painting = Closure::<dyn FnMut()>::new(move || after(0)).into_js_value();
        _ = window().request_animation_frame(painting.unchecked_ref());
        after(PATIENCE_MS);
        FIRST
    }
}
