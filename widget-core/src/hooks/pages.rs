//! Bulk data, loaded a page at a time.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use futures::channel::oneshot;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use widget_protocol::{Data, Page, Tool, Visibility};

use super::{Halves, set_if_changed, use_host};
use crate::{Host, HostError, Result};

/// Pages that are on their way at once.
const AT_ONCE: usize = 4;

/// Loads all the pages of a tool that is for widgets alone, so that the model never reads the data.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let names = RwSignal::new(Vec::new());
/// let pages = use_pages(|cursor| GetNames { cursor }, move |page, _| Ok(names.write().extend(page)));
/// view! { <p>{move || names.read().len()} {move || (!pages.is_done()).then_some(" so far")}</p> };
/// ```
///
/// `take` gets each page's data in order, and whether that is the last.
pub fn use_pages<T: Tool<Output = Page<D>>, D: Data>(
    call: impl Fn(Option<String>) -> T + 'static,
    take: impl Fn(D, bool) -> Result<()> + 'static,
) -> Pages {
    const {
        let is_app_only = matches!(T::INFO.visibility, Visibility::AppOnly);
        assert!(
            T::INFO.read_only && is_app_only,
            "a tool of pages must be `read_only` and `app_only`"
        );
    }
    let (host, is_done, error) = (use_host(), signal(false), signal(None));
    let loader =
        Rc::new(Loader { host, call, take, cursors: RefCell::new([None].into()), is_done });
    let start: Rc<dyn Fn()> = Rc::new(move || {
        let loader = loader.clone();
        spawn_local(async move { set_if_changed(error, loader.load().await.err()) });
    });
    start();
    Pages { is_done: is_done.0, error, start: StoredValue::new_local(start) }
}

/// A handle from [`use_pages`]. Its getters are reactive.
#[derive(Clone, Copy)]
pub struct Pages {
    is_done: ReadSignal<bool>,
    error: Halves<Option<HostError>>,
    start: StoredValue<Rc<dyn Fn()>, LocalStorage>,
}

impl Pages {
    /// Whether the last page has been taken.
    pub fn is_done(self) -> bool {
        self.is_done.get()
    }

    /// Why loading has stopped, if it has. The view shows this itself.
    pub fn error(self) -> Option<HostError> {
        self.error.0.get()
    }

    /// Goes on after an error, from the first page that is missing.
    pub fn resume(self) {
        if self.error.0.try_with_untracked(Option::is_some) == Some(true) {
            set_if_changed(self.error, None);
            self.start.get_value()();
        }
    }
}

struct Loader<Call, Take> {
    host: Host,
    call: Call,
    take: Take,
    /// Of the pages that have not been taken.
    cursors: RefCell<VecDeque<Option<String>>>,
    is_done: Halves<bool>,
}

impl<T, D, Call, Take> Loader<Call, Take>
where
    T: Tool<Output = Page<D>>,
    D: Data,
    Call: Fn(Option<String>) -> T,
    Take: Fn(D, bool) -> Result<()>,
{
    async fn load(&self) -> Result<()> {
        let mut asked = VecDeque::new();
        loop {
            for cursor in self.cursors.borrow().iter().take(AT_ONCE).skip(asked.len()) {
                let ((reply, replied), host) = (oneshot::channel(), self.host);
                let call = (self.call)(cursor.clone());
                spawn_local(async move { _ = reply.send(host.call_tool(&call).await) });
                asked.push_back(replied);
            }
            let Some(first) = asked.pop_front() else { return Ok(()) };
            let Page { data, next } = first.await.or(Err(HostError::Closed))??;
            if self.is_done.0.is_disposed() {
                return Ok(());
            }
            let is_last = self.cursors.borrow().len() == 1 && next.is_empty();
            (self.take)(data, is_last)?;
            let mut cursors = self.cursors.borrow_mut();
            cursors.pop_front();
            cursors.extend(next.into_iter().map(Some));
            set_if_changed(self.is_done, is_last);
        }
    }
}
