//! The opening result, until a call of the view's own gives a newer one.

use std::{cell::Cell, rc::Rc};

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::spawn_local;
use widget_protocol::Tool;

use super::{
    Halves, Saved, WidgetState, follow, notices::NoticeSlot, set_if_changed, use_host,
    use_tool_result, use_widget_state,
};
use crate::{
    Host, ToolState,
    session::{Session, Topic},
};

/// The newest of the result of `T` that opened this widget, and the results of the view's own calls.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let roll = use_latest_result::<RollDice>();
/// view! {
///     <p>{move || roll.get().map(|roll| roll.value)}</p>
///     <button on:click=move |_| roll.dispatch(RollDice { sides: 6 })>"Re-roll"</button>
/// };
/// ```
///
/// It suits results that the server does not keep. The view's own result is saved as
/// [widget state](crate::use_widget_state), under the name of `T`, so it outlives a remount.
pub fn use_latest_result<T: Tool>() -> LatestResult<T> {
    let latest = LatestResult {
        host: use_host(),
        opening: use_tool_result::<T>(),
        own: use_widget_state(),
        awaited: signal(None),
        last_call: StoredValue::new(0),
        notice: NoticeSlot::new(),
    };
    // The first result is the one that a remount replays. Any later one is newer than the view's own.
    let has_opened = Cell::new(false);
    let take_result = move |session: &Session| {
        if session.result().ready().is_some() && has_opened.replace(true) {
            set_if_changed(latest.awaited, None);
            latest.own.set(Own(None));
        }
    };
    follow(Topic::Result, Rc::new(take_result));
    latest
}

/// A handle from [`use_latest_result`]. Its getters are reactive.
pub struct LatestResult<T: Tool> {
    host: Host,
    opening: ReadSignal<ToolState<T::Output>>,
    own: Saved<Own<T>>,
    /// The number of the call whose reply is wanted.
    awaited: Halves<Option<u32>>,
    last_call: StoredValue<u32>,
    notice: NoticeSlot,
}

impl<T: Tool> Clone for LatestResult<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Tool> Copy for LatestResult<T> {}

impl<T: Tool> LatestResult<T> {
    /// The newest result, if there is one yet.
    pub fn get(self) -> Option<T::Output> {
        self.own().or_else(|| self.opening.read().ready().cloned())
    }

    /// The newest result if it came from the view's own call, which the model has not seen.
    pub fn own(self) -> Option<T::Output> {
        self.own.get().0
    }

    /// Whether the opening call has yet to give data, fail or be cancelled.
    pub fn is_loading(self) -> bool {
        self.opening.read().is_pending()
    }

    /// Whether the view's newest call is running.
    pub fn is_pending(self) -> bool {
        self.awaited.0.read().is_some()
    }

    /// Calls a tool with the same output. The reply to an older call never replaces a newer result.
    /// The runtime shows a failure until the next call.
    pub fn dispatch<R: Tool<Output = T::Output>>(self, call: R) {
        let next = |number: &mut u32| {
            *number += 1;
            *number
        };
        let Some(number) = self.last_call.try_update_value(next) else { return };
        set_if_changed(self.awaited, Some(number));
        self.notice.set(None);
        spawn_local(async move {
            let result = self.host.call_tool(&call).await;
            if self.awaited.0.try_get_untracked() == Some(Some(number)) {
                set_if_changed(self.awaited, None);
                match result {
                    Ok(output) => self.own.set(Own(Some(output))),
                    Err(error) => self.notice.set_error(Some(&error)),
                }
            }
        });
    }
}

#[derive(Serialize, Deserialize, Clone)]
#[serde(transparent, bound = "")]
struct Own<T: Tool>(Option<T::Output>);

impl<T: Tool> Default for Own<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Tool> WidgetState for Own<T> {
    const KEY: &'static str = T::NAME;
}
