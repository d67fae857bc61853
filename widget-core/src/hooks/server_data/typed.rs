//! The author's types and functions, in the forms that the ledger takes.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    rc::Rc,
};

use leptos::prelude::*;
use widget_protocol::{Data, wire::message::CallTool};

use crate::{
    Json, Notice, Result,
    bridge::Millis,
    hooks::{Halves, notices::NoticeSlot, set_if_changed},
    ledger::{Change, Shape, Snapshot, Standing},
};

// Places in `Status::flags`.
pub(super) const LOADING: usize = 0;
pub(super) const SAVING: usize = 1;
pub(super) const STALE: usize = 2;
pub(super) const CHANGED: usize = 3;

/// Makes the call that gets fresh data, from the data and the opening call's input.
pub(crate) type Reader<D> = Box<dyn Fn(Option<&D>, Option<&Json>) -> Option<CallTool<Json>>>;

/// Makes the snapshot after a write, from the one before it and the write's result.
pub(super) type Settle<D> = Box<dyn Fn(Option<&D>, &Json) -> Result<Option<D>>>;

/// An interval, and whether data is still worth polling.
type Polling<D> = (Millis, fn(&D) -> bool);

/// For a write whose result is the new snapshot.
pub(super) fn whole<D: Data>() -> Settle<D> {
    Box::new(|_, result| result.decode().map(Some))
}

pub(super) struct Replica<D: 'static> {
    pub data: Halves<Option<D>>,
    pub status: Status,
    pub reader: RefCell<Reader<D>>,
    pub polling: Cell<Option<Polling<D>>>,
}

impl<D: Data> Replica<D> {
    pub fn new(reader: Reader<D>) -> Self {
        let (reader, polling) = (reader.into(), None.into());
        Self { data: signal(None), status: Status::new(), reader, polling }
    }
}

impl<D: Data + PartialEq> Shape<Json> for Replica<D> {
    fn decode(&self, data: &Json) -> Result<Snapshot> {
        Ok(Rc::new(data.decode::<D>()?))
    }

    fn read_call(&self, data: Option<&dyn Any>, input: Option<&Json>) -> Option<CallTool<Json>> {
        self.reader.borrow()(data.and_then(<dyn Any>::downcast_ref), input)
    }

    fn interval(&self, data: &dyn Any) -> Option<Millis> {
        let (interval, may_change) = self.polling.get()?;
        may_change(data.downcast_ref()?).then_some(interval)
    }

    fn show(&self, standing: Standing<Json>) {
        if self.data.0.is_disposed() {
            return;
        }
        let mut data = standing.snapshot.as_deref().and_then(<dyn Any>::downcast_ref::<D>).cloned();
        if let Some(data) = &mut data {
            standing.changes.iter().for_each(|change| change.guess(data));
        }
        set_if_changed(self.data, data);
        self.status.show(&standing);
    }
}

/// What is shown of data, whatever its type.
pub(super) struct Status {
    pub flags: [Halves<bool>; 4],
    notice: NoticeSlot,
}

impl Status {
    fn new() -> Self {
        Self { flags: [true, false, false, false].map(signal), notice: NoticeSlot::new() }
    }

    fn show(&self, standing: &Standing<Json>) {
        let is_stale = standing.snapshot.is_some() && standing.error.is_some();
        let is_changed = standing.is_changed || !standing.changes.is_empty();
        let values = [standing.is_loading, standing.is_saving, is_stale, is_changed];
        self.flags.into_iter().zip(values).for_each(|(flag, value)| set_if_changed(flag, value));
        let lead = if is_stale { "This may be out of date. " } else { "" };
        let notice = standing.error.as_ref().map(|it| Notice::error(&format_args!("{lead}{it}")));
        self.notice.set(notice);
    }
}

pub(super) struct Mutation<D: 'static> {
    /// Tells whether the component that made the mutation is still there.
    pub data: ReadSignal<Option<D>>,
    pub expected: Box<dyn Fn(&mut D)>,
    pub settle: Settle<D>,
    pub then: Box<dyn Fn(&D)>,
}

impl<D: Data + PartialEq> Change<Json> for Mutation<D> {
    fn guess(&self, data: &mut dyn Any) {
        data.downcast_mut().map(&self.expected);
    }

    fn is_shown_by(&self, data: &dyn Any) -> bool {
        data.downcast_ref::<D>().is_some_and(|data| {
            let mut guessed = data.clone();
            (self.expected)(&mut guessed);
            guessed == *data
        })
    }

    fn settle(&self, before: Option<&dyn Any>, result: &Json) -> Result<Option<Snapshot>> {
        let after = (self.settle)(before.and_then(<dyn Any>::downcast_ref), result)?;
        Ok(after.map(|data| Rc::new(data) as Snapshot))
    }

    fn saved(&self, data: &dyn Any) {
        data.downcast_ref().filter(|_| !self.data.is_disposed()).map(&self.then);
    }
}
