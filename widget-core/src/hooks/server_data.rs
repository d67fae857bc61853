//! Data that the server owns, shown with the user's changes laid over it.
//!
//! Mutations go out one at a time, in order. Replies carry no version, so that is the only way to
//! know that the last reply is the server's latest word.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
    time::Duration,
};

use futures::channel::oneshot;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use widget_protocol::{Data, Tool};

use super::{
    Halves, ToolState, lifecycle::flush_at, notices::NoticeSlot, set_if_changed,
    tool_result::follow_result, use_host, use_visible,
};
use crate::{
    CallOptions, Host, HostError, Json, Result,
    browser::timer_delay,
    session::{Link, Stage},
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
/// Hosts replay an old result when they remount a widget. So once the result is on screen, `T` is
/// called again if it is read-only. For other tools, see [`ServerData::refresh_with`].
pub fn use_server_data<T: Tool<Output: PartialEq>>() -> ServerData<T::Output> {
    let host = use_host();
    let store = Rc::new(Store {
        host,
        shown: signal(None),
        saving: signal(false),
        write_notice: NoticeSlot::new(),
        read_notice: NoticeSlot::new(),
        confirmed: RefCell::new(None),
        queue: RefCell::default(),
        idle_waiters: RefCell::default(),
        epoch: Cell::new(0),
        reader: RefCell::new(Box::new(move |_| {
            let input = host.session().tool.borrow().input.clone().filter(|_| T::INFO.read_only)?;
            Some((T::NAME, Ok(input)))
        })),
    });

    let (opened, loading) = (store.clone(), signal(true));
    follow_result::<T>(move |result| {
        set_if_changed(loading, false);

        let ToolState::Ready(data) = result else { return };
        let is_first = opened.confirmed.borrow().is_none();
        opened.confirm(data);
        if is_first {
            spawn_local(opened.clone().refresh_after_paint());
        }
    });
    let flushed = store.clone();
    flush_at(Stage::Runtime, move || flushed.idle());
    let (shown, loading, saving) = (store.shown.0, loading.0, store.saving.0);
    ServerData { shown, loading, saving, store: StoredValue::new_local(store) }
}

/// A handle from [`use_server_data`].
pub struct ServerData<D: 'static> {
    shown: ReadSignal<Option<D>>,
    loading: ReadSignal<bool>,
    saving: ReadSignal<bool>,
    store: StoredValue<Rc<Store<D>>, LocalStorage>,
}

impl<D> Clone for ServerData<D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D> Copy for ServerData<D> {}

impl<D: Data + PartialEq> ServerData<D> {
    /// The server's last snapshot with the pending mutations applied; `None` until the result comes.
    pub fn data(self) -> ReadSignal<Option<D>> {
        self.shown
    }

    /// Whether the opening call has yet to give data, fail or be cancelled.
    pub fn is_loading(self) -> ReadSignal<bool> {
        self.loading
    }

    /// Whether a mutation is on its way.
    pub fn is_saving(self) -> ReadSignal<bool> {
        self.saving
    }

    /// Shows `expected` at once, and calls a tool that returns the new snapshot.
    ///
    /// If the call fails, the change is taken back, the error is shown until the next mutation, and
    /// the data is read again, since a write that timed out may have happened. It is never retried.
    pub fn mutate<M: Tool<Output = D>>(self, call: M, expected: impl Fn(&mut D) + 'static) {
        if let Some(store) = self.store.try_get_value() {
            store.mutate(Mutation {
                call: (M::NAME, Json::encode(&call)),
                expected: Box::new(expected),
                then: Box::new(|_| {}),
            });
        }
    }

    /// As [`mutate`](Self::mutate), for a call whose outcome cannot be guessed. `then` gets the new
    /// snapshot, if the call succeeds.
    pub fn send<M: Tool<Output = D>>(self, call: M, then: impl Fn(&D) + 'static) {
        if let Some(store) = self.store.try_get_value() {
            let call = (M::NAME, Json::encode(&call));
            store.mutate(Mutation { call, expected: Box::new(|_| {}), then: Box::new(then) });
        }
    }

    /// Sets the read-only call that gets fresh data. It is made from the data, so it also works
    /// where the host sends no tool input.
    #[must_use]
    pub fn refresh_with<R: Tool<Output = D>>(self, call: impl Fn(&D) -> R + 'static) -> Self {
        const { assert!(R::INFO.read_only, "only a `read_only` tool may be called to refresh") };
        let reader = move |data: &D| Some((R::NAME, Json::encode(&call(data))));
        self.store.with_value(|store| *store.reader.borrow_mut() = Box::new(reader));
        self
    }

    /// Reads the data again, and shows the error if that fails.
    pub fn refresh(self) {
        if let Some(store) = self.store.try_get_value() {
            spawn_local(async move { store.refresh(|_| true).await });
        }
    }

    /// Reads the data again at this interval, while the view is visible and until teardown.
    #[must_use]
    pub fn poll_every(self, interval: Duration) -> Self {
        let visible = use_visible();
        spawn_local(async move {
            loop {
                TimeoutFuture::new(timer_delay(interval.as_secs_f64() * 1000.0)).await;
                let Some(store) = self.store.try_get_value() else { return };
                if store.host.session().link.get() == Link::Closed {
                    return;
                }
                if visible.try_get_untracked() == Some(true) {
                    store.refresh(is_from_server).await;
                }
            }
        });
        self
    }
}

/// A tool's name and arguments.
type Call = (&'static str, Result<Json>);
type Reader<D> = Box<dyn Fn(&D) -> Option<Call>>;

struct Mutation<D> {
    call: Call,
    expected: Box<dyn Fn(&mut D)>,
    then: Box<dyn Fn(&D)>,
}

struct Store<D: 'static> {
    host: Host,
    shown: Halves<Option<D>>,
    saving: Halves<bool>,
    write_notice: NoticeSlot,
    read_notice: NoticeSlot,
    confirmed: RefCell<Option<D>>,
    /// The first is in flight.
    queue: RefCell<VecDeque<Mutation<D>>>,
    idle_waiters: RefCell<Vec<oneshot::Sender<Result<Json>>>>,
    /// Moves on whenever something makes a read in flight out of date.
    epoch: Cell<u32>,
    reader: RefCell<Reader<D>>,
}

/// Of a read that the user did not ask for, only the server's own complaint is worth showing.
fn is_from_server(error: &HostError) -> bool {
    matches!(error, HostError::ToolFailed(_))
}

impl<D: Data + PartialEq> Store<D> {
    fn next_epoch(&self) -> u32 {
        self.epoch.set(self.epoch.get() + 1);
        self.epoch.get()
    }

    fn confirm(&self, snapshot: D) {
        self.next_epoch();
        self.confirmed.replace(Some(snapshot));
        self.show();
    }

    fn show(&self) {
        let mut data = self.confirmed.borrow().clone();
        if let Some(data) = &mut data {
            self.queue.borrow().iter().for_each(|mutation| (mutation.expected)(data));
        }
        set_if_changed(self.shown, data);
        set_if_changed(self.saving, !self.queue.borrow().is_empty());
    }

    async fn call(&self, (name, arguments): Call) -> Result<D> {
        self.host.call_untyped(name, arguments, CallOptions::default()).await?.0.decode()
    }

    fn mutate(self: Rc<Self>, mutation: Mutation<D>) {
        self.next_epoch();
        self.write_notice.set(None);
        self.queue.borrow_mut().push_back(mutation);
        self.show();
        if self.queue.borrow().len() == 1 {
            spawn_local(self.send_queue());
        }
    }

    async fn send_queue(self: Rc<Self>) {
        let mut is_unsure = false;
        while let Some(call) = { self.queue.borrow().front().map(|it| it.call.clone()) } {
            let result = self.call(call).await;
            is_unsure = result.is_err();
            if is_unsure {
                // The view must have drawn the change, or it would not see it taken back.
                TimeoutFuture::new(0).await;
            }
            let sent = self.queue.borrow_mut().pop_front();
            match result {
                Ok(snapshot) => {
                    self.confirm(snapshot.clone());
                    sent.filter(|_| !self.shown.0.is_disposed()).inspect(|it| (it.then)(&snapshot));
                }
                Err(error) => {
                    self.write_notice.set_error(Some(&error));
                    self.show();
                }
            }
        }
        self.idle_waiters.take();
        if is_unsure {
            self.refresh(|_| false).await;
        }
    }

    fn idle(&self) -> impl Future<Output = ()> + use<D> {
        let (waiter, idle) = oneshot::channel();
        if !self.queue.borrow().is_empty() {
            self.idle_waiters.borrow_mut().push(waiter);
        }
        async { _ = idle.await }
    }

    async fn refresh_after_paint(self: Rc<Self>) {
        // A few frames. Waiting for a real one would stall in a frame that is off screen.
        let epoch = self.epoch.get();
        TimeoutFuture::new(50).await;
        if self.epoch.get() == epoch && !self.shown.0.is_disposed() {
            self.refresh(is_from_server).await;
        }
    }

    async fn refresh(&self, is_worth_showing: fn(&HostError) -> bool) {
        let call = self.confirmed.borrow().as_ref().and_then(|data| self.reader.borrow()(data));
        // A pending mutation will bring a snapshot of its own.
        let Some(call) = call.filter(|_| self.queue.borrow().is_empty()) else { return };
        let epoch = self.next_epoch();
        let result = self.call(call).await;
        if self.epoch.get() == epoch {
            self.read_notice
                .set_error(result.as_ref().err().filter(|error| is_worth_showing(error)));
            result.into_iter().for_each(|snapshot| self.confirm(snapshot));
        }
    }
}
