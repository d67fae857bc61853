//! The tool call that opened this view: its input, and how it ended.
//!
//! Hosts repeat themselves, speak by two routes, and echo the view's own calls in notifications
//! that name no call. Each piece of news is applied once, and echoes never.

use super::{Session, Topic, notices};
use crate::{
    HostError,
    bridge::Payload,
    browser::{Json, notice::Notice},
};

/// An echo follows its call closely, so a few are enough.
const REMEMBERED_REPLIES: usize = 4;

#[derive(Clone, Default)]
pub(crate) enum Outcome {
    #[default]
    Pending,
    Data(Json),
    /// It succeeded, but the host passed on no data.
    NoData,
    Failed(HostError),
    Cancelled(Option<String>),
}

#[derive(Default)]
pub(crate) struct ToolRun {
    pub input: Option<Json>,
    pub partial_input: Option<Json>,
    pub outcome: Outcome,
    /// The result's `_meta`.
    pub hidden: Option<Json>,
    own_calls_in_flight: u32,
    own_replies: Vec<Json>,
    /// The arguments of the calls that the view made while the opening call ran.
    early_arguments: Vec<Json>,
    /// The outcome is from a result that may be an echo.
    is_tentative: bool,
    /// Results that came during the view's own calls, whose replies will show which are echoes.
    suspects: Vec<Json>,
    /// The host has been seen to echo.
    echoes: bool,
    /// Calls that were given up on. No reply will show what their echoes look like.
    abandoned: u32,
}

impl ToolRun {
    /// Whether the input may be an echo, with the opening call's own still to come.
    pub fn doubts_input(&self) -> bool {
        matches!(self.outcome, Outcome::Pending)
            && self.input.as_ref().is_some_and(|input| self.is_own(input))
    }

    fn is_own(&self, arguments: &Json) -> bool {
        self.early_arguments.iter().any(|own| own.same_as(arguments))
    }

    /// A result that only a reply can show to be an echo is kept, to be judged again then.
    fn may_be_echo(&mut self, result: &Json) -> bool {
        if self.own_replies.iter().any(|reply| gist(reply).same_as(&gist(result))) {
            return true;
        }
        if self.own_calls_in_flight > 0 {
            self.suspects.push(result.clone());
            return true;
        }
        let is_awaited = self.echoes && self.abandoned > 0;
        self.abandoned -= u32::from(is_awaited);
        is_awaited
    }
}

/// What a result says, in a form that is the same by either route.
fn gist(result: &Json) -> Json {
    result_data(result).ok().flatten().unwrap_or_else(|| Json::string(&result_text(result)))
}

/// The text blocks of a tool result.
fn texts(result: &Json) -> Vec<String> {
    let blocks = result.get("content").unwrap_or(Json::NULL).items();
    blocks.iter().filter_map(|block| block.get_string("text")).collect()
}

pub(crate) fn result_text(result: &Json) -> String {
    texts(result).join("\n")
}

/// A tool result's data, which some hosts pass on only as JSON in a text block.
pub(crate) fn result_data(result: &Json) -> crate::Result<Option<Json>> {
    if result.is_true("isError") {
        return Err(HostError::ToolFailed(result_text(result)));
    }
    if let Some(data) = result.get("structuredContent") {
        return Ok(Some(data));
    }
    let data =
        texts(result).iter().rev().find_map(|text| Json::parse(text).filter(Json::is_object));
    data.map(|data| data.check_limits().map(|()| data)).transpose()
}

/// Some hosts send the arguments as JSON text.
fn arguments(arguments: Option<Json>) -> Json {
    let arguments = arguments.unwrap_or_else(Json::empty);
    let parsed = arguments.as_string().and_then(|text| Json::parse(&text));
    parsed.filter(|parsed| parsed.check_limits().is_ok()).unwrap_or(arguments)
}

impl Session {
    pub(super) fn own_call_started(&self, arguments: &Json) {
        let mut run = self.tool.borrow_mut();
        run.own_calls_in_flight += 1;
        if matches!(run.outcome, Outcome::Pending) {
            run.early_arguments.push(arguments.clone());
        }
    }

    /// `outcome` is `None` for a call that was cancelled.
    pub(super) fn own_call_ended(&self, outcome: Option<crate::Result<Json>>) {
        let suspects = {
            let mut run = self.tool.borrow_mut();
            run.abandoned += u32::from(matches!(outcome, None | Some(Err(HostError::TimedOut))));
            let reply = outcome.and_then(Result::ok).unwrap_or(Json::NULL);
            run.own_calls_in_flight -= 1;
            run.suspects.retain(|suspect| !gist(suspect).same_as(&gist(&reply)));
            if run.own_replies.len() == REMEMBERED_REPLIES {
                run.own_replies.remove(0);
            }
            run.own_replies.push(reply);
            std::mem::take(&mut run.suspects)
        };
        suspects.iter().for_each(|result| self.take_result(result));
    }

    pub(super) fn take_input(&self, input: Option<Json>) {
        let input = arguments(input);
        {
            let mut run = self.tool.borrow_mut();
            let has_called = run.own_calls_in_flight > 0 || !run.own_replies.is_empty();
            match &run.input {
                Some(known) if known.same_as(&input) => return,
                Some(_) if has_called && (run.is_own(&input) || !run.doubts_input()) => {
                    run.echoes = true;
                    return;
                }
                _ => {}
            }
            run.input = Some(input);
        }
        self.changed(Topic::Input);
        self.changed(Topic::PartialInput);
    }

    pub(super) fn take_partial_input(&self, input: Option<Json>) {
        let mut run = self.tool.borrow_mut();
        if run.input.is_none() || run.doubts_input() {
            run.partial_input = Some(arguments(input));
            drop(run);
            self.changed(Topic::PartialInput);
        }
    }

    pub(super) fn take_result(&self, result: &Json) {
        {
            let mut run = self.tool.borrow_mut();
            let may_be_echo = run.may_be_echo(result);
            // Until the opening call has ended, even what looks like an echo may be its result.
            let has_ended = match run.outcome {
                Outcome::Pending | Outcome::NoData => false,
                Outcome::Failed(_) => !run.is_tentative,
                _ => true,
            };
            if may_be_echo && has_ended {
                return;
            }
            run.is_tentative = may_be_echo;
        }
        self.take_hidden(result.get("_meta"));
        self.take_outcome(match result_data(result) {
            Ok(Some(data)) => Outcome::Data(data),
            Ok(None) => Outcome::NoData,
            Err(error) => Outcome::Failed(error),
        });
    }

    /// Takes a result that does not fit the opening tool for the echo that it may be, and says if it did.
    pub fn disown_result(&self) -> bool {
        let mut run = self.tool.borrow_mut();
        let is_echo = std::mem::take(&mut run.is_tentative);
        if is_echo {
            run.outcome = Outcome::Pending;
            drop(run);
            self.changed(Topic::Outcome);
        }
        is_echo
    }

    /// Merged, since the two routes may each carry a part.
    pub(super) fn take_hidden(&self, meta: Option<Json>) {
        let Some(meta) = meta.filter(Json::is_object) else { return };
        let known = self.tool.borrow().hidden.clone().unwrap_or_else(Json::empty);
        let merged = known.merged(&meta);
        if !merged.same_as(&known) {
            self.tool.borrow_mut().hidden = Some(merged);
            self.changed(Topic::Hidden);
        }
    }

    pub(super) fn take_cancellation(&self, reason: Option<String>) {
        self.take_outcome(Outcome::Cancelled(reason));
    }

    /// A message too large to take may well have been the result.
    pub(super) fn drop_message(&self, error: HostError) {
        self.set_notice(notices::TOOL, Some(Notice::error(&error)));
        if matches!(self.tool.borrow().outcome, Outcome::Pending) {
            self.take_outcome(Outcome::Failed(error));
        }
    }

    fn take_outcome(&self, outcome: Outcome) {
        let is_news = match (&self.tool.borrow().outcome, &outcome) {
            (Outcome::Pending, _) => true,
            (Outcome::Data(old), Outcome::Data(new)) => !old.same_as(new),
            (Outcome::Data(_) | Outcome::NoData, Outcome::NoData) => false,
            (_, Outcome::Cancelled(_)) => false,
            _ => true,
        };
        if !is_news {
            return;
        }
        let notice = match &outcome {
            Outcome::Failed(error) => Some(Notice::error(error)),
            Outcome::Cancelled(None) => Some(Notice::hint("Cancelled.")),
            Outcome::Cancelled(Some(why)) => Some(Notice::hint(&["Cancelled: ", why].concat())),
            _ => None,
        };
        self.tool.borrow_mut().outcome = outcome;
        self.set_notice(notices::TOOL, notice);
        self.changed(Topic::Outcome);
        self.measure_soon();
    }
}
