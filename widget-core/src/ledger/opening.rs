//! The tool call that opened the view: its input, and how it ended.

use widget_protocol::wire::{
    NEXT_STEP, Payload,
    message::{CallTool, ToolResult},
};

use super::CallId;
use crate::{HostError, Result, bridge::check_limits};

/// Where the tool call that opened the widget stands.
#[derive(Clone, Debug, PartialEq)]
pub enum ToolState<T> {
    /// Nothing has come yet.
    Pending,
    /// It is here.
    Ready(T),
    /// The tool failed, or what came does not fit `T`.
    Failed(HostError),
    /// The user or the host cancelled the call, perhaps with a reason.
    Cancelled(Option<String>),
}

impl<T> ToolState<T> {
    /// The value, if it is here.
    pub fn ready(&self) -> Option<&T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    /// The error, if it failed.
    pub fn error(&self) -> Option<&HostError> {
        if let Self::Failed(error) = self { Some(error) } else { None }
    }

    /// Whether nothing has come yet.
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Pending)
    }
}

/// What the view knows of the tool that opened it.
pub struct Expected<P> {
    /// Whether data is of the tool's output type.
    pub fits: fn(&P) -> bool,
    /// The tool's name, if it is read-only and so may be called again.
    pub read_only: Option<&'static str>,
}

pub(super) struct Opening<P> {
    pub input: Option<P>,
    pub partial_input: Option<P>,
    /// Arguments that match a call of the view's. The next result shows whether they were real.
    pub held_input: Option<P>,
    /// The host has announced new arguments, and no result since.
    pub has_new_input: bool,
    pub expected: Option<Expected<P>>,
    /// The call that is fetching the data which the host did not pass on.
    pub fetching: Option<CallId>,
    /// It is ready with `None` if the call succeeded, but the host passed on no data.
    outcome: ToolState<Option<P>>,
}

impl<P: Payload> Opening<P> {
    pub fn new() -> Self {
        Self {
            input: None,
            partial_input: None,
            held_input: None,
            has_new_input: false,
            expected: None,
            fetching: None,
            outcome: ToolState::Pending,
        }
    }

    pub fn state(&self) -> ToolState<P> {
        match self.outcome.clone() {
            ToolState::Ready(Some(data)) => ToolState::Ready(data),
            ToolState::Ready(None) if self.fetching.is_none() => {
                ToolState::Failed(HostError::no_data())
            }
            ToolState::Pending | ToolState::Ready(None) => ToolState::Pending,
            ToolState::Failed(error) => ToolState::Failed(error),
            ToolState::Cancelled(reason) => ToolState::Cancelled(reason),
        }
    }

    pub fn has_ended(&self) -> bool {
        !matches!(self.outcome, ToolState::Pending | ToolState::Ready(None))
    }

    /// A result with no data says nothing of its tool, so it fits only while one is awaited.
    pub fn fits(&self, data: &Result<Option<P>>) -> bool {
        match data {
            Ok(Some(data)) => self.expected.as_ref().is_none_or(|tool| (tool.fits)(data)),
            _ => !self.has_ended(),
        }
    }

    pub fn is_news(&self, data: &Result<Option<P>>) -> bool {
        match (&self.outcome, data) {
            (ToolState::Ready(Some(old)), Ok(Some(new))) => !old.same_as(new),
            (ToolState::Ready(_), Ok(None)) => false,
            _ => true,
        }
    }

    /// Returns whether the result was news.
    pub fn take_result(&mut self, data: Result<Option<P>>) -> bool {
        let is_news = self.is_news(&data);
        if is_news {
            self.outcome = data.map_or_else(ToolState::Failed, ToolState::Ready);
            self.fetching = None;
        }
        is_news
    }

    /// Ends a call that is still pending, and returns whether it was.
    pub fn end_early(&mut self, outcome: ToolState<Option<P>>) -> bool {
        let is_pending = self.outcome.is_pending();
        if is_pending {
            self.outcome = outcome;
        }
        is_pending
    }

    pub fn call_for_dropped_data(&self) -> Option<CallTool<P>> {
        let (ToolState::Ready(None), None) = (&self.outcome, self.fetching) else { return None };
        Some(CallTool::new(self.expected.as_ref()?.read_only?, self.input.as_ref()?, None))
    }

    /// Returns whether this was the reply that [`Opening::fetching`] waited for.
    pub fn take_fetched(&mut self, id: CallId, data: &Result<P>) -> bool {
        self.fetching == Some(id) && self.take_result(data.clone().map(Some))
    }
}

/// A tool result's data, which some hosts pass on only as JSON in a text block.
pub fn result_data<P: Payload>(result: &ToolResult<P>) -> Result<Option<P>> {
    if result.is_error() == Some(true) {
        return Err(HostError::ToolFailed(result.text_for_user()));
    }
    if let Some(data) = result.structured_content() {
        return Ok(Some(if data.get(NEXT_STEP).is_some() {
            data.without(NEXT_STEP)
        } else {
            data
        }));
    }
    let data =
        result.content().iter().rev().find_map(|it| P::parse(&it.text()?).filter(P::is_object));
    data.map(|data| check_limits(&data).map(|()| data)).transpose()
}
