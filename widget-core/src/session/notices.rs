//! What the user is being told. Each source has at most one notice at a time.

use std::cell::{Cell, RefCell};

use super::{Session, Topic};
use crate::browser::notice::{Notice, Shown};

pub(crate) type Source = u32;

pub(super) const CONNECTION: Source = 0;
pub(super) const TOOL: Source = 1;

#[derive(Default)]
pub(crate) struct Notices {
    current: RefCell<Vec<(Source, Notice)>>,
    shown: Cell<Option<Shown>>,
    is_saving: Cell<bool>,
    hook_sources: Cell<Source>,
}

impl Notices {
    pub fn new_source(&self) -> Source {
        self.hook_sources.set(self.hook_sources.get() + 1);
        TOOL + self.hook_sources.get()
    }

    /// Oldest first. Several hooks may stumble on one cause, which is told once.
    pub fn distinct(&self) -> Vec<Notice> {
        let mut distinct = Vec::new();
        for (_, notice) in self.current.borrow().iter() {
            if !distinct.contains(notice) {
                distinct.push(notice.clone());
            }
        }
        distinct
    }
}

impl Session {
    pub fn set_notice(&self, source: Source, notice: Option<Notice>) {
        {
            let mut current = self.notices.current.borrow_mut();
            let index = current.iter().position(|(other, _)| *other == source);
            if index.map(|index| &current[index].1) == notice.as_ref() {
                return;
            }
            if let Some(index) = index {
                current.remove(index);
            }
            if let Some(notice) = notice {
                current.push((source, notice));
            }
        }
        self.show_notices();
    }

    /// Marks the view while it shows changes that the server has not confirmed.
    pub fn set_saving(&self, is_saving: bool) {
        if self.notices.is_saving.replace(is_saving) != is_saving {
            self.show_notices();
        }
    }

    /// Hands the notices to a view that listens for them, or else shows them.
    pub fn show_notices(&self) {
        let is_taken = self.publish(Topic::Notices, &crate::Json::NULL);
        let notices = if is_taken { Vec::new() } else { self.notices.distinct() };
        self.notices.shown.set(Shown::new(&notices, self.notices.is_saving.get()));
        self.measure_soon();
    }
}
