//! Notices a model that keeps repeating one call.
//!
//! A widget's calls look the same as the model's, and re-rolls, polling and a button pressed again
//! are all honest. So a call is refused only if it writes, a widget cannot have made it, and its
//! conversation is known. Other repeats run, and only their answer changes.

use std::{
    hash::{BuildHasher, Hash, RandomState},
    num::NonZeroUsize,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use lru::LruCache;
use rmcp::model::ContentBlock;
use serde_json::Value;
use widget_protocol::{ToolInfo, Visibility};

use crate::{
    Context, ToolError,
    route::{Outcome, Route},
};

/// Identical writes in a row that the model may make.
const MAX_WRITES: u32 = 10;
/// Identical answers in a row that pass without remark.
const MAX_SAME_ANSWERS: u32 = 4;
/// A pause this long ends a streak.
const WINDOW: Duration = Duration::from_secs(60);
const REMEMBERED_CONVERSATIONS: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();

/// A call and its conversation, hashed.
#[derive(Clone, Copy)]
pub(crate) struct Ticket {
    conversation: u64,
    call: u64,
}

struct Streak {
    call: u64,
    successes: u32,
    answer: u64,
    same_answers: u32,
    last_run: Instant,
}

pub(crate) struct LoopGuard {
    hasher: RandomState,
    streaks: Mutex<LruCache<u64, Streak>>,
}

impl LoopGuard {
    pub fn new() -> Self {
        let mut streaks = LruCache::unbounded();
        streaks.resize(REMEMBERED_CONVERSATIONS);
        Self { hasher: RandomState::new(), streaks: streaks.into() }
    }

    pub fn admit(
        &self,
        route: &Route,
        arguments: &Value,
        cx: &Context,
    ) -> Result<Ticket, ToolError> {
        // Some hosts open a new session for every call, so the conversation counts for more.
        let caller = &cx.0.caller;
        let conversation =
            self.hash((&caller.name, cx.conversation().or(caller.session.as_deref())));
        let call = self.hash((route.name, arguments));

        let mut streaks = self.streaks();
        let fresh =
            || Streak { call, successes: 0, answer: 0, same_answers: 0, last_run: Instant::now() };
        let streak = streaks.get_or_insert_mut(conversation, fresh);
        if streak.call != call || streak.last_run.elapsed() > WINDOW {
            *streak = fresh();
        }
        // Many users can share an address. A retry with a key is not a second write.
        let is_one_client = cx.conversation().is_some()
            || caller.session.is_some()
            || caller.name.is_empty()
            || caller.user.is_some();
        let ToolInfo { read_only, repeatable, visibility, .. } = route.info;
        let is_models_write = !read_only && !repeatable && visibility == Visibility::ModelOnly;
        if streak.successes >= MAX_WRITES
            && is_models_write
            && is_one_client
            && cx.idempotency_key().is_none()
        {
            return Err(ToolError::new(format!(
                "You are in a loop: {} has run {MAX_WRITES} times in a row with these arguments, so \
                 this call was not run. Use the results that you have, or ask the user.",
                route.name
            )));
        }
        streak.last_run = Instant::now();
        Ok(Ticket { conversation, call })
    }

    pub fn review(&self, ticket: Ticket, mut outcome: Outcome) -> Outcome {
        let answer = self.hash(match &outcome {
            // The last block holds the data.
            Ok(result) => result.content.last().and_then(ContentBlock::as_text).map(|it| &it.text),
            Err(error) => Some(&error.message),
        });
        let mut streaks = self.streaks();
        let streak = streaks.get_mut(&ticket.conversation).filter(|it| it.call == ticket.call);
        let Some(streak) = streak else { return outcome };
        streak.successes = streak.successes.saturating_add(outcome.is_ok().into());
        let earlier = if streak.answer == answer { streak.same_answers } else { 0 };
        (streak.answer, streak.same_answers) = (answer, earlier.saturating_add(1));

        match (&mut outcome, streak.same_answers) {
            (_, ..=MAX_SAME_ANSWERS) => {}
            (Ok(result), times) => {
                let note = format!(
                    "This call has given the same result {times} times in a row. Unless you are \
                     waiting for a change, do not repeat it."
                );
                result
                    .content
                    .insert(result.content.len().saturating_sub(1), ContentBlock::text(note));
            }
            (Err(error), times) => {
                error.note = Some(format!(
                    "This is a loop: the same call has failed this way {times} times in a row. \
                     Change the arguments, or stop and tell the user."
                ));
            }
        }
        outcome
    }

    fn hash(&self, value: impl Hash) -> u64 {
        self.hasher.hash_one(value)
    }

    fn streaks(&self) -> MutexGuard<'_, LruCache<u64, Streak>> {
        self.streaks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
