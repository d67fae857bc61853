//! What the model is told, as a function of the view's signals.

use std::{cell::Cell, rc::Rc};

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{follow, hold, lifecycle::flush_at, notices::NoticeSlot, shared, use_host, watch};
use crate::{
    HandOff, HostError, ModelContext, Result,
    bridge::Millis,
    browser::{
        now,
        timer::{self, Timeout},
    },
    host::{Briefing, Event},
    session::{Session, Stage, Topic},
};

/// A change waits this long for the next, but the first of a run waits no longer than the second.
const DEBOUNCE: (Millis, Millis) = (200.0, 2000.0);

/// Keeps the model told of what the view shows, without starting a turn.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let city = RwSignal::new(None::<String>);
/// use_model_context(move || Some(format!("The map shows {}.", city.get()?)));
/// ```
///
/// `describe` gives text, or a [`ModelContext`] with data and images too. It gives `None` while the
/// opening result says all that there is to know. It runs again when a signal that it reads changes,
/// and the host is told soon after, and again after a remount.
///
/// The model sees only what `describe` gives. Where the host takes no context, nothing happens.
pub fn use_model_context<C: Into<ModelContext>>(describe: impl Fn() -> Option<C> + 'static) {
    derive_context(Box::new(move || describe().map(Into::into)));
}

fn derive_context(describe: Box<dyn Fn() -> Option<ModelContext>>) {
    let (courier, notice) = (shared(Courier::new), NoticeSlot::new());
    let source = use_host().session().notices.new_source().to_string();
    // With the result comes the key to the hand-offs that an earlier view left in the context.
    let told = courier.clone();
    follow(Topic::Result, Rc::new(move |_| told.send_soon()));
    let part = Part { courier, source };
    react(Box::new(move || {
        let said = part.say(describe());
        // Only a context that no host could take is worth a notice.
        notice.set_error(said.as_ref().err().filter(|it| !matches!(it, HostError::Unsupported(_))));
    }));
}

/// Tells the model of an event that follows from the view's data, in time for its next turn.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::{doc::*, *}};
/// let counter = use_server_data::<ShowCount>().data();
/// use_hand_off(move || counter.get().filter(|count| count.value >= 10).map(|_| TargetMet {}));
/// ```
///
/// The model is told once, even if a reply is lost or the view is reloaded on the way. The event is
/// withdrawn when `event` goes back to `None`. Where the host takes no context, nothing happens.
pub fn use_hand_off<E: HandOff>(event: impl Fn() -> Option<E> + 'static) {
    derive_hand_off(E::NAME, Box::new(move || event().as_ref().map(Event::of).transpose()));
}

fn derive_hand_off(name: &'static str, event: Box<dyn Fn() -> Result<Option<Event>>>) {
    let (host, notice, last) = (use_host(), NoticeSlot::new(), Cell::new(None));
    // Until then it is not known what an earlier view has told the model.
    let has_recalled = watch(Topic::Result, Session::has_recalled);
    react(Box::new(move || {
        let event = if has_recalled.get() { event() } else { Ok(None) };
        notice.set_error(event.as_ref().err());
        let event = event.unwrap_or(None);
        if last.replace(event.clone()) == event {
            return;
        }
        // What has happened stands whether or not the model hears of it, so no failure is shown.
        spawn_local(async move {
            _ = match event {
                Some(event) if event.is_delivered(&host.session()) => Ok(()),
                Some(event) => host.add_to_context(event).await,
                None => host.withdraw_named(name).await,
            };
        });
    }));
}

/// Runs `effect` now, and whenever a signal that it has read changes.
pub(super) fn react(effect: Box<dyn Fn()>) {
    hold(Box::new(RenderEffect::new(move |_| effect())));
}

/// One hook's part of the context, which goes when the hook does.
struct Part {
    courier: Rc<Courier>,
    source: String,
}

impl Part {
    fn say(&self, context: Option<ModelContext>) -> Result<()> {
        let briefing = &self.courier.briefing;
        self.courier.send_soon();
        briefing.set(&self.source, context).inspect_err(|_| _ = briefing.set(&self.source, None))
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        _ = self.say(None);
    }
}

/// Takes the context to the host when it has settled.
struct Courier {
    briefing: Rc<Briefing>,
    timer: Cell<Option<Timeout>>,
    /// When the oldest change that waits was made.
    since: Rc<Cell<Option<Millis>>>,
}

impl Courier {
    fn new() -> Self {
        let briefing = Briefing::of(&use_host().session());
        let flushed = briefing.clone();
        flush_at(Stage::Runtime, move || send_news(flushed.clone()));
        Self { briefing, timer: None.into(), since: Rc::default() }
    }

    fn send_soon(&self) {
        let (briefing, since) = (self.briefing.clone(), self.since.clone());
        let first = since.get().unwrap_or_else(now);
        since.set(Some(first));
        let wait = DEBOUNCE.0.min(first + DEBOUNCE.1 - now());
        self.timer.set(Some(timer::after(
            wait,
            Box::new(move || {
                since.set(None);
                spawn_local(send_news(briefing));
            }),
        )));
    }
}

async fn send_news(briefing: Rc<Briefing>) {
    if briefing.has_news() {
        // The user can do nothing about a host that does not take it.
        _ = briefing.deliver().await;
    }
}
