//! What all server data needs from the page: news that it may have changed, a journal of the writes
//! that outlives the frame, and a word to the user about those that are not saved.

use std::{cell::Cell, rc::Rc};

use wasm_bindgen_futures::spawn_local;

use crate::{
    Json, Notice,
    bridge::Payload,
    browser::{timer, watch},
    hooks::{follow, hold, notices::NoticeSlot, shared, use_host},
    ledger::{AFTER_PAINT, Backlog, Entry, Ledger, Shape, Source},
    session::{Session, Topic},
};

/// The slot of the browser's storage that holds the journal.
const JOURNAL: &str = "writes";

/// A notice names at most this many changes, each with its arguments of at most this many bytes.
const NAMED: (usize, usize) = (10, 30);

/// Has the ledger keep data of this shape, for as long as the current component lives.
pub(super) fn start(shape: Rc<dyn Shape<Json>>, source: Source) {
    let session = use_host().session();
    shared(watch_surroundings);
    session.tell(|ledger, now| ledger.add_replica(shape.clone(), source, now));
    hold(Box::new(Kept(session, shape)));
}

struct Kept(Rc<Session>, Rc<dyn Shape<Json>>);

impl Drop for Kept {
    fn drop(&mut self) {
        self.0.tell(|ledger, _| ledger.remove_replica(&self.1));
    }
}

struct Watching;

fn watch_surroundings() -> Watching {
    let host = use_host();
    let seen = move |is_in_sight| {
        host.session().tell(|ledger, now| ledger.handle_sight(is_in_sight, now));
    };
    let changed = move || host.session().tell(Ledger::handle_change_elsewhere);
    hold(Box::new((watch::visibility(seen), host.session().neighbours().listen(changed))));

    let journal = Rc::new(Journal {
        failure: NoticeSlot::new(),
        lost: NoticeSlot::new(),
        is_ours: false.into(),
        is_due: false.into(),
    });
    // Many writes made in one go are stored once.
    let (session, soon) = (host.session(), journal.clone());
    let update_soon = move |_: &Json| {
        if !soon.is_due.replace(true) {
            let journal = soon.clone();
            spawn_local(async move { journal.update(&host.session()) });
        }
    };
    hold(Box::new(session.subscribe(Topic::Backlog, Rc::new(update_soon))));
    // The first use of the browser's storage is slow, so it waits until the result is on screen.
    let timer = Cell::new(None);
    let look_later = Rc::new(move |_: &Session| {
        let journal = journal.clone();
        timer.set(Some(timer::after(
            AFTER_PAINT,
            Box::new(move || journal.update(&host.session())),
        )));
    });
    follow(Topic::Hidden, look_later.clone());
    follow(Topic::Result, look_later);
    Watching
}

struct Journal {
    failure: NoticeSlot,
    lost: NoticeSlot,
    /// What earlier views left has been taken over, and may now be written over.
    is_ours: Cell<bool>,
    is_due: Cell<bool>,
}

impl Journal {
    fn update(&self, session: &Rc<Session>) {
        // The writes that a copy in the host's modal would find are still the first copy's.
        if session.has_recalled() && session.modal_params().is_none() && !self.is_ours.replace(true)
        {
            let left = session.recall(JOURNAL).items();
            session.tell(|ledger, now| ledger.restore(left, now));
        }
        self.is_due.set(false);
        let Backlog { journal, failure, lost } = session.backlog();
        let has_entries = !journal.is_empty();
        if self.is_ours.get() && (has_entries || !session.recall(JOURNAL).0.is_null()) {
            let journal = if has_entries { Json::array(&journal) } else { Json::NULL };
            session.keep(JOURNAL, &journal);
        }
        session.set_saving(session.unsaved() > 0);
        self.failure.set_error(failure.as_ref());
        self.lost.set(lost_notice(&lost));
    }
}

fn lost_notice(lost: &[Entry<Json>]) -> Option<Notice> {
    lost.first()?;
    let mut text = String::from("These changes may not have been saved:");
    for entry in lost.iter().take(NAMED.0) {
        text.extend(["\n• ", &entry.title()]);
        let arguments = entry.call().and_then(|call| call.arguments()).unwrap_or(Json::NULL);
        let mut lead = ": ";
        for key in arguments.keys() {
            let Some(value) = arguments.get(&key) else { continue };
            // Longer values are mostly ids, which tell the user nothing.
            if let Some(value) = value.to_text().filter(|it| it.len() <= NAMED.1) {
                text.extend([std::mem::replace(&mut lead, ", "), &key, " ", &value]);
            }
        }
    }
    if lost.len() > NAMED.0 {
        text.push_str("\n• and more");
    }
    Some(Notice::error(&text))
}
