//! [`Host`]: all that a view can ask of its host.

mod checkout;
mod features;
mod files;
mod frame;
mod hand_off;
mod model_context;
mod raw;
mod sampling;
mod server;
mod tools;
pub(crate) mod widget_state;

use std::{any::Any, cell::Cell, rc::Rc};

pub use checkout::Checkout;
pub use features::HostInfo;
pub use files::{FileId, SelectedFile};
pub(crate) use hand_off::Event;
pub use hand_off::{HandOff, Turn};
use leptos::prelude::{GetValue, LocalStorage, Owner, StoredValue};
pub(crate) use model_context::Briefing;
pub use model_context::ModelContext;
pub use sampling::{Completion, Sampling};
pub use server::{Listed, ListedTool};
pub(crate) use tools::call_of;
pub use tools::{CallOptions, Progress, ToolReply};
use wasm_bindgen::UnwrapThrowExt;
use widget_protocol::wire::{
    Object, Request,
    message::{Acceptance, ToolResult},
};

use crate::{
    HostError, Json, Notice, Result,
    session::{Delivery, Session},
};

/// A handle to the host, from [`use_host`](crate::use_host). It is `Copy`, like a signal.
///
/// Each request takes the standard route, and a `window.openai` alias only where that is missing.
/// It is sent once, times out after 60 seconds, and is cancelled if its future is dropped.
#[derive(Clone, Copy)]
pub struct Host(StoredValue<Rc<dyn Any>, LocalStorage>);

struct View {
    session: Rc<Session>,
    root: Owner,
}

thread_local! {
    /// A page has one host. As a Leptos context, it would bring a hash table into every page.
    static CURRENT: Cell<Option<Host>> = const { Cell::new(None) };
}

/// The place among the notices of whatever [`Host::spawn`] runs.
struct SpawnedNotices(u32);

impl Host {
    /// Makes the current owner the root of the page's view.
    pub(crate) fn install(session: Rc<Session>) {
        let view = View { session, root: Owner::current().unwrap_throw() };
        CURRENT.set(Some(Self(StoredValue::new_local(Rc::new(view)))));
    }

    pub(crate) fn current() -> Option<Self> {
        CURRENT.get()
    }

    pub(crate) fn session(self) -> Rc<Session> {
        self.view().session.clone()
    }

    /// The owner of the whole view.
    pub(crate) fn root(self) -> Owner {
        self.view().root.clone()
    }

    fn view(self) -> Rc<View> {
        self.0.try_get_value().and_then(|it| it.downcast().ok()).unwrap_throw()
    }

    /// Runs requests from an event handler. The user is shown an error until the next `spawn`.
    ///
    /// ```no_run
    /// # use {leptos::prelude::*, widget_core::*};
    /// let host = use_host();
    /// view! { <button on:click=move |_| host.spawn(host.open_link("https://example.com"))>"Open"</button> };
    /// ```
    pub fn spawn<T>(self, requests: impl Future<Output = Result<T>> + 'static) {
        let session = self.session();
        let source = session.extension(|| SpawnedNotices(session.notices.new_source())).0;
        session.set_notice(source, None);
        wasm_bindgen_futures::spawn_local(async move {
            if let Err(error) = requests.await {
                session.set_notice(source, Some(Notice::error(&error)));
            }
        });
    }

    /// Sends a request that a host may refuse with an error, or with an `isError` result.
    async fn ask<R: Request<Json>>(self, request: R, delivery: Delivery) -> Result<R::Result> {
        let result = self.session().request_raw(R::METHOD, request.into_json(), delivery).await?;
        accepted(Acceptance(result.clone())).map(|()| R::Result::view(result))
    }
}

fn accepted(result: Acceptance<Json>) -> Result<()> {
    if result.is_error() != Some(true) {
        return Ok(());
    }
    let message = result.message().unwrap_or_else(|| ToolResult(result.0).text());
    Err(HostError::Refused { code: None, message })
}
