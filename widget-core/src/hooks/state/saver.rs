//! Gets the state document from the host and back: by `ui/set-view-state`, or else by
//! `window.openai`. Where the host has neither, the browser's storage stands in.
//!
//! A change is written at once, since hosts reload frames without warning. Changes made during a
//! write go together in the next.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use futures::future::{FutureExt, LocalBoxFuture, Shared};
use widget_protocol::wire::{
    code, member,
    message::{SetViewState, ViewStateCapability, openai::WidgetState},
};

use super::document::Document;
use crate::{
    Host, HostError, Json, Result,
    browser::{openai, timer, vault::Vault},
    hooks::{lifecycle::flush_at, notices::NoticeSlot},
    host::widget_state,
    session::{Delivery, Link, Stage},
};

/// The slot of the browser's storage that holds the document.
const SLOT: &str = "state";

/// When to try again after a host says that it failed for now.
const RETRIES_MS: [f64; 2] = [250.0, 1000.0];

pub(super) struct Saver {
    host: Host,
    notice: NoticeSlot,
    claimed: RefCell<Vec<&'static str>>,
    /// This view's changes: each key's entry, and any that it displaced unread.
    changes: RefCell<Vec<(&'static str, Json, Option<Json>)>>,
    is_dirty: Cell<bool>,
    writing: RefCell<Option<Shared<LocalBoxFuture<'static, ()>>>>,
}

impl Saver {
    pub fn of(host: Host) -> Rc<Self> {
        host.session().extension(|| {
            flush_at(Stage::Runtime, move || {
                let writing = Self::of(host).writing.borrow().clone();
                async { futures::future::OptionFuture::from(writing).await.unwrap_or(()) }
            });
            Self {
                host,
                notice: NoticeSlot::new(),
                claimed: RefCell::default(),
                changes: RefCell::default(),
                is_dirty: Cell::new(false),
                writing: RefCell::default(),
            }
        })
    }

    pub fn claim(&self, key: &'static str) {
        assert!(
            !self.claimed.borrow().contains(&key),
            "two WidgetState types have the KEY {key:?}"
        );
        self.claimed.borrow_mut().push(key);
    }

    pub fn has_written(&self, key: &str) -> bool {
        self.changes.borrow().iter().any(|(other, ..)| *other == key)
    }

    /// Whether all is known that will be about saved state, so that writing loses nothing.
    pub fn is_final(&self) -> bool {
        let session = self.host.session();
        let has_host_spoken = match session.link.get() {
            Link::Connecting => false,
            Link::NoBridge => openai::object().is_some(),
            Link::Connected | Link::Closed => true,
        };
        let host_saves = || self.capability().is_some() || openai::has(member::SET_WIDGET_STATE);
        has_host_spoken && (session.has_recalled() || host_saves() || !Vault::is_available())
    }

    /// What was saved, as far as is known yet.
    pub fn document(&self) -> Option<Document> {
        let session = self.host.session();
        let stored = (session.context().view_state())
            .or_else(|| widget_state::read(&session).private_content())
            .or_else(|| Some(session.recall(SLOT)).filter(|it| !it.0.is_null()));
        (stored.is_some() || self.is_final()).then(|| Document::read(stored))
    }

    fn capability(&self) -> Option<ViewStateCapability<Json>> {
        self.host.session().capability("viewState").map(ViewStateCapability)
    }

    pub fn save(self: &Rc<Self>, key: &'static str, entry: Result<Json>, displaced: Option<Json>) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => return self.report(Err(error)),
        };
        {
            let mut changes = self.changes.borrow_mut();
            match changes.iter_mut().find(|(other, ..)| *other == key) {
                Some(change) => change.1 = entry,
                None => changes.push((key, entry, displaced)),
            }
        }
        self.is_dirty.set(true);
        if self.writing.borrow().is_none() {
            let writing = self.clone().write_until_clean().boxed_local().shared();
            self.writing.replace(Some(writing.clone()));
            wasm_bindgen_futures::spawn_local(writing);
        }
    }

    async fn write_until_clean(self: Rc<Self>) {
        let mut retries = RETRIES_MS.into_iter();
        while self.is_dirty.take() {
            let result = self.write().await;
            if let Err(HostError::Refused { code: Some(code::INTERNAL_ERROR), .. }) = result
                && let Some(delay) = retries.next()
            {
                timer::sleep(delay).await;
                self.is_dirty.set(true);
            } else {
                self.report(result);
            }
        }
        self.writing.take();
    }

    async fn write(&self) -> Result<()> {
        let session = self.host.session();
        let mut document = self.document().unwrap_or_else(|| Document::read(None));
        for (key, entry, displaced) in self.changes.borrow().iter() {
            document = document.with_entry(key, entry);
            document = displaced.iter().fold(document, |it, old| it.with_set_aside(key, old));
        }

        if let Some(capability) = self.capability() {
            if capability.read_only() == Some(true) {
                return Ok(());
            }
            let cap = capability.max_bytes().map_or(usize::MAX, |bytes| bytes as usize);
            let fits = |document: &Document| document.bytes() <= cap;
            let fitted = [document.clone(), document.without_set_aside()].into_iter().find(fits);
            let too_large =
                || HostError::TooLarge(format!("this host saves at most {cap} bytes of state"));
            let request = SetViewState::new(&fitted.ok_or_else(too_large)?.0);
            match session.request(request, Delivery::PLAIN).await {
                Err(HostError::Unsupported(_)) => {}
                result => return result.map(drop),
            }
        }
        if openai::has(member::SET_WIDGET_STATE) {
            widget_state::write(&session, WidgetState::new(None, Some(&document.0), None)).await
        } else if session.keep(SLOT, &document.0) {
            Ok(())
        } else {
            Err(HostError::TooLarge("the browser's storage is full".into()))
        }
    }

    fn report(&self, result: Result<()>) {
        let error = result.err().filter(|error| *error != HostError::Closed);
        self.notice.set(
            error.map(|it| crate::Notice::error(&format_args!("This view was not saved. {it}"))),
        );
    }
}
