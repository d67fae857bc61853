//! Data that the server owns, shown with the user's changes laid over it.
//!
//! The [ledger](crate::ledger) decides what is sent and what is true. This module gives it the
//! author's types, and turns its word into signals.

mod typed;
mod upkeep;

use std::{any::Any, rc::Rc, time::Duration};

use leptos::prelude::*;
use widget_protocol::{Data, Tool, wire::message::CallTool};

use self::typed::{Mutation, Reader, Replica, Settle};
use super::{tool_result::expect, use_host, use_model_context};
use crate::{
    Host, Json, ModelContext,
    host::call_of,
    ledger::{Shape, Source, Write},
};

/// The result of the call of `T` that opened this widget, as data to change and keep fresh.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let counter = use_server_data::<ShowCount>();
/// let add = move |_| counter.mutate(Add { amount: 1 }, |count| count.value += 1);
/// view! { <button on:click=add>{move || counter.data().get().map(|count| count.value)}</button> };
/// ```
///
/// Hosts replay an old result when they remount a widget. So if `T` is read-only, it is called again
/// once the result is on screen, and whenever the data may have changed. For other tools, see
/// [`ServerData::refresh_with`].
pub fn use_server_data<T: Tool<Output: PartialEq>>() -> ServerData<T::Output> {
    expect::<T>();
    let reader = |_: Option<&_>, input: Option<&Json>| {
        Some(CallTool::new(T::NAME, input.filter(|_| T::INFO.read_only)?, None))
    };
    ServerData::new(Source::Opening, Box::new(reader))
}

/// What a read-only call gives, as data to change and keep fresh.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let counter = use_server_read(ShowCount {});
/// view! { <p>{move || counter.data().get().map(|count| count.value)}</p> };
/// ```
///
/// Use it for data that the opening result does not hold.
pub fn use_server_read<T: Tool<Output: PartialEq>>(call: T) -> ServerData<T::Output> {
    const { assert!(T::INFO.read_only, "only a `read_only` tool may be called to read") };
    ServerData::new(Source::Read, Box::new(move |_, _| call_of(&call).ok()))
}

/// A handle from [`use_server_data`] or [`use_server_read`].
pub struct ServerData<D: 'static> {
    host: Host,
    data: ReadSignal<Option<D>>,
    flags: [ReadSignal<bool>; 4],
    /// The [`Replica`], with its type erased so that all widgets' data share the code that stores it.
    replica: StoredValue<Rc<dyn Any>, LocalStorage>,
}

impl<D> Clone for ServerData<D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D> Copy for ServerData<D> {}

impl<D: Data + PartialEq> ServerData<D> {
    pub(super) fn new(source: Source, reader: Reader<D>) -> Self {
        let replica = Rc::new(Replica::new(reader));
        upkeep::start(replica.clone(), source);
        let (data, flags) = (replica.data.0, replica.status.flags.map(|flag| flag.0));
        Self { host: use_host(), data, flags, replica: StoredValue::new_local(replica as _) }
    }

    /// The server's last snapshot with the pending mutations applied; `None` until the first comes.
    pub fn data(self) -> ReadSignal<Option<D>> {
        self.data
    }

    /// Reads a part of the [`data`](Self::data) without cloning the rest. It is reactive.
    pub fn with<R>(self, read: impl FnOnce(&D) -> R) -> Option<R> {
        self.data.read().as_ref().map(read)
    }

    /// As [`with`](Self::with), but not reactive.
    pub fn with_untracked<R>(self, read: impl FnOnce(&D) -> R) -> Option<R> {
        self.data.read_untracked().as_ref().map(read)
    }

    /// Whether the first call has yet to give data, fail or be cancelled.
    pub fn is_loading(self) -> ReadSignal<bool> {
        self.flags[typed::LOADING]
    }

    /// Whether a mutation is on its way.
    pub fn is_saving(self) -> ReadSignal<bool> {
        self.flags[typed::SAVING]
    }

    /// Whether the last read failed, so that the data may be out of date.
    pub fn is_stale(self) -> ReadSignal<bool> {
        self.flags[typed::STALE]
    }

    /// Shows `expected` at once, and calls a tool that returns the new snapshot.
    ///
    /// If the call fails, the change is taken back, the error is shown until the next mutation, and
    /// the data is read again, since a write that timed out may have happened. Only an `idempotent`
    /// tool is ever called again, when its reply is lost or the view is reloaded.
    pub fn mutate<M: Tool<Output = D>>(self, call: M, expected: impl Fn(&mut D) + 'static) {
        self.write(&call, Box::new(expected), typed::whole(), Box::new(|_| {}));
    }

    /// As [`mutate`](Self::mutate), for a tool that returns only what it has changed. `apply` makes
    /// that change to the last snapshot.
    ///
    /// ```no_run
    /// # use widget_core::{doc::*, *};
    /// let counter = use_server_data::<ShowCount>();
    /// counter.mutate_with(AddRoll { sides: 6 }, |_| {}, |count, roll| count.value += roll.value as i32);
    /// ```
    pub fn mutate_with<M: Tool>(
        self,
        call: M,
        expected: impl Fn(&mut D) + 'static,
        apply: impl Fn(&mut D, M::Output) + 'static,
    ) {
        let settle = move |before: Option<&D>, result: &Json| {
            let (mut after, result) = (before.cloned(), result.decode()?);
            if let Some(data) = &mut after {
                apply(data, result);
            }
            Ok(after)
        };
        self.write(&call, Box::new(expected), Box::new(settle), Box::new(|_| {}));
    }

    /// As [`mutate`](Self::mutate), for a call whose outcome cannot be guessed. `then` gets the new
    /// snapshot, if the call succeeds.
    pub fn send<M: Tool<Output = D>>(self, call: M, then: impl Fn(&D) + 'static) {
        self.write(&call, Box::new(|_| {}), typed::whole(), Box::new(then));
    }

    /// Sets the read-only call that gets fresh data. It is made from the data, so it also works
    /// where the host sends no tool input.
    #[must_use]
    pub fn refresh_with<R: Tool<Output = D>>(self, call: impl Fn(&D) -> R + 'static) -> Self {
        const { assert!(R::INFO.read_only, "only a `read_only` tool may be called to refresh") };
        let reader = move |data: Option<&D>, _: Option<&Json>| call_of(&call(data?)).ok();
        if let Some(replica) = self.replica() {
            *replica.reader.borrow_mut() = Box::new(reader);
        }
        self
    }

    /// Reads the data again, and shows the error if that fails.
    pub fn refresh(self) {
        if let Some(shape) = self.shape() {
            self.host.session().tell(|ledger, now| ledger.refresh(&shape, now));
        }
    }

    /// Reads the data again at this interval, while the view is in sight. The interval grows up to
    /// eightfold while nothing changes.
    #[must_use]
    pub fn poll_every(self, interval: Duration) -> Self {
        self.poll_while(interval, |_| true)
    }

    /// As [`poll_every`](Self::poll_every), for as long as the data may still change.
    #[must_use]
    pub fn poll_while(self, interval: Duration, may_change: fn(&D) -> bool) -> Self {
        if let Some(replica) = self.replica() {
            replica.polling.set(Some((interval.as_secs_f64() * 1000.0, may_change)));
        }
        self.host.session().tell(|ledger, now| ledger.handle_timeout(now));
        self
    }

    /// Keeps the model told of the data, once that is no longer the result that the model has seen.
    /// `describe` gives text or a [`ModelContext`], as for [`use_model_context`].
    #[must_use]
    pub fn tell_model<C: Into<ModelContext>>(self, describe: impl Fn(&D) -> C + 'static) -> Self {
        let is_changed = self.flags[typed::CHANGED];
        use_model_context(move || {
            self.data.read().as_ref().filter(|_| is_changed.get()).map(&describe)
        });
        self
    }

    fn shape(self) -> Option<Rc<dyn Shape<Json>>> {
        Some(self.replica()?)
    }

    fn replica(self) -> Option<Rc<Replica<D>>> {
        self.replica.try_get_value()?.downcast().ok()
    }

    fn write<M: Tool>(
        self,
        call: &M,
        expected: Box<dyn Fn(&mut D)>,
        settle: Settle<D>,
        then: Box<dyn Fn(&D)>,
    ) {
        let Some(shape) = self.shape() else { return };
        let write = Write {
            call: call_of(call),
            title: M::INFO.title.unwrap_or(M::NAME),
            is_idempotent: M::INFO.idempotent,
            change: Rc::new(Mutation { data: self.data, expected, settle, then }),
        };
        self.host.session().tell(|ledger, now| ledger.write(shape, write, now));
    }
}
