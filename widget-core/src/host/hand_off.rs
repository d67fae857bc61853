//! Messages, and the user's actions that the model should act on.

use std::{cell::RefCell, rc::Rc};

use js_sys::Date;
use serde::Serialize;
use wasm_bindgen_futures::spawn_local;
use widget_protocol::wire::{
    Content, member,
    message::{Block, SendMessage, openai::FollowUp},
};

use super::{
    Host, ModelContext, accepted,
    model_context::{Briefing, STANDING, only_text},
};
use crate::{
    HostError, Json, Result,
    bridge::{Millis, Payload},
    browser::{openai, timer},
    session::{Delivery, Session},
};

/// The slot that holds the last message, and the time until which it is not sent again.
const LAST_MESSAGE: &str = "message";

/// The slot that names the hand-offs in the context which the host has yet to confirm.
const UNCONFIRMED: &str = "unconfirmed";

/// How long a turn's details stay in the context. Its message may be waiting in the user's input box.
const DETAILS_KEPT: Millis = 300_000.0;

/// The same message is not sent again this soon after the host has taken it.
const DOUBLE_PRESS: Millis = 2000.0;

/// Nor this soon after it was sent, if no answer has come. The host has most likely acted on it.
const UNANSWERED: Millis = 10_000.0;

/// A message waits no longer than this for the context that goes before it.
const CONTEXT_TIMEOUT: Millis = 2000.0;

/// Something that the user did, and that the model should act on.
///
/// ```no_run
/// # use {widget_core::*, widget_protocol::data};
/// #[data]
/// struct HotelSelected {
///     hotel: String,
/// }
///
/// impl HandOff for HotelSelected {
///     const NAME: &str = "hotel_selected";
///
///     fn report(&self) -> String {
///         format!("The user selected {}.", self.hotel)
///     }
///
///     fn next_step(&self) -> String {
///         "Call show_rooms for that hotel.".into()
///     }
/// }
///
/// let host = use_host();
/// host.spawn(host.hand_off(HotelSelected { hotel: "The Grand".into() }, Turn::Start));
/// ```
pub trait HandOff: Serialize {
    /// The event's name, which a server's tool descriptions can refer to.
    const NAME: &'static str;
    /// What happened, in one short third-person sentence. The user sees it as their own message.
    fn report(&self) -> String;
    /// What the model should do about it.
    fn next_step(&self) -> String;
}

/// When the model learns of a [`HandOff`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Now: the report starts a turn as a message, and the rest joins the model's context.
    Start,
    /// At its next turn: the event joins its context, until another of that name replaces it or
    /// [`Host::withdraw`] takes it out.
    Next,
}

/// A [`HandOff`] in words.
#[derive(Clone, PartialEq)]
pub(crate) struct Event {
    name: &'static str,
    report: String,
    /// What follows the report, for the model alone: the next step, the name and the data.
    details: String,
}

impl Event {
    pub fn of<E: HandOff>(event: &E) -> Result<Self> {
        let data = Json::encode(event)?.to_text().unwrap_or_default();
        let details = [&event.next_step(), "\n\n[", E::NAME, "] ", &data].concat();
        Ok(Self { name: E::NAME, report: event.report(), details })
    }

    /// Whether the host has it in the model's context, by this view's doing or an earlier one's.
    pub fn is_delivered(&self, session: &Session) -> bool {
        self.stands(session) && !session.recall(UNCONFIRMED).is_true(self.name)
    }

    fn stands(&self, session: &Session) -> bool {
        let standing = session.recall(STANDING).get(self.name);
        standing.and_then(|block| Block(block).text()) == Some(self.text())
    }

    fn text(&self) -> String {
        [&self.report, " ", &self.details].concat()
    }
}

impl Host {
    /// Sends a message as the user, which starts a turn. A double press sends one.
    pub async fn send_message(self, text: impl AsRef<str>) -> Result<()> {
        self.send_once(vec![Block::of_text(text.as_ref())]).await
    }

    /// Sends a message that may hold images and resources. `window.openai` alone cannot.
    pub async fn send_content(self, content: Vec<Content>) -> Result<()> {
        self.send_once(Json::encode(&content)?.items().into_iter().map(Block).collect()).await
    }

    /// Reports a user's action to the model. A double press reports it once.
    ///
    /// For an event that follows from the view's data, use [`use_hand_off`](crate::use_hand_off).
    pub async fn hand_off<E: HandOff>(self, event: E, turn: Turn) -> Result<()> {
        let event = Event::of(&event)?;
        match turn {
            Turn::Start => self.start_turn(event).await,
            Turn::Next => self.add_to_context(event).await,
        }
    }

    /// Takes an event that was handed off with [`Turn::Next`] out of the model's context.
    pub async fn withdraw<E: HandOff>(self) -> Result<()> {
        self.withdraw_named(E::NAME).await
    }

    pub(crate) async fn withdraw_named(self, name: &str) -> Result<()> {
        let session = self.session();
        match set_standing(&session, name, &Json::NULL) {
            Some(_) => Briefing::of(&session).deliver().await,
            None => Ok(()),
        }
    }

    pub(crate) async fn add_to_context(self, event: Event) -> Result<()> {
        let session = self.session();
        set_standing(&session, event.name, &Block::for_assistant(&event.text()).0);
        session.keep(UNCONFIRMED, &session.recall(UNCONFIRMED).with(event.name, &true.into()));
        let sent = Briefing::of(&session).deliver().await;
        session.keep(UNCONFIRMED, &session.recall(UNCONFIRMED).without(event.name));
        if sent.is_err() && event.stands(&session) {
            set_standing(&session, event.name, &Json::NULL);
        }
        sent
    }

    async fn start_turn(self, event: Event) -> Result<()> {
        let (session, text) = (self.session(), event.text());
        let Some(press) = Press::first(&session, Json::string(&text)) else { return Ok(()) };
        let briefing = Briefing::of(&session);
        // One of the same name that waits for the next turn would contradict it.
        set_standing(&session, event.name, &Json::NULL);
        briefing.set(event.name, Some(ModelContext::for_assistant(&text)))?;
        let is_briefed = briefing.send(CONTEXT_TIMEOUT).await.is_ok();

        let mut message = vec![Block::of_text(&event.report)];
        if !is_briefed {
            message.push(Block::for_assistant(&event.details));
        }
        let sent = match press.send(message).await {
            // The message is most likely in the conversation, where the user can see for themselves.
            Err(HostError::TimedOut) => Ok(()),
            sent => sent,
        };
        if !is_briefed || sent.is_err() {
            briefing.forget(event.name, &text);
        }
        if is_briefed {
            // A host that puts the message in the user's input box clears the context as it does so.
            _ = briefing.send(CONTEXT_TIMEOUT).await;
            spawn_local(async move {
                timer::sleep(DETAILS_KEPT).await;
                briefing.forget(event.name, &text);
            });
        }
        sent
    }

    async fn send_once(self, content: Vec<Block<Json>>) -> Result<()> {
        match Press::first(&self.session(), SendMessage::new("user", content.clone()).0) {
            Some(press) => press.send(content).await,
            None => Ok(()),
        }
    }
}

/// Sets the hand-off of this name that stands in the context, and gives the one that stood before.
fn set_standing(session: &Session, name: &str, block: &Json) -> Option<Json> {
    let standing = session.recall(STANDING);
    let before = standing.get(name);
    if before.is_some() || block.is_object() {
        session.keep(STANDING, &standing.without(name).with(name, block));
    }
    before
}

/// The right to send a message, which a second press does not get.
struct Press {
    session: Rc<Session>,
    message: Json,
}

/// The message that this view is about to send. It is not kept for a later view until it is sent.
#[derive(Default)]
struct Claimed(RefCell<Option<Json>>);

impl Press {
    fn first(session: &Rc<Session>, message: Json) -> Option<Self> {
        let is_same = |other: &Json| other.same_as(&message);
        let (claimed, last) = (session.extension(Claimed::default), session.recall(LAST_MESSAGE));
        let is_repeat = claimed.0.borrow().as_ref().is_some_and(is_same)
            || last.get("message").as_ref().is_some_and(is_same)
                && last.get_number("until").is_some_and(|until| Date::now() < until);
        if is_repeat {
            return None;
        }
        claimed.0.replace(Some(message.clone()));
        Some(Self { session: session.clone(), message })
    }

    async fn send(self, content: Vec<Block<Json>>) -> Result<()> {
        let mut delivery = Delivery::PLAIN;
        if let Some(prompt) = only_text(&content) {
            let names = [member::SEND_FOLLOW_UP_MESSAGE, member::SEND_FOLLOWUP_TURN];
            let alias = names.into_iter().find(|name| openai::has(name)).unwrap_or(names[0]);
            delivery = Delivery::or_alias(alias, vec![FollowUp::new(&prompt).0]);
        }
        self.hold_off(UNANSWERED);
        let sent = self.session.request(SendMessage::new("user", content), delivery).await;
        let sent = sent.and_then(accepted).map_err(with_advice);
        self.hold_off(if sent.is_ok() { DOUBLE_PRESS } else { 0.0 });
        sent
    }

    fn hold_off(&self, span: Millis) {
        self.release();
        let until = Json::number(Date::now() + span);
        self.session
            .keep(LAST_MESSAGE, &Json::object(&[("message", &self.message), ("until", &until)]));
    }

    fn release(&self) {
        self.session
            .extension(Claimed::default)
            .0
            .borrow_mut()
            .take_if(|it| it.0 == self.message.0);
    }
}

impl Drop for Press {
    fn drop(&mut self) {
        self.release();
    }
}

/// A host that puts messages in the user's input box refuses while that holds text, and does not say why.
fn with_advice(error: HostError) -> HostError {
    let HostError::Refused { code, message } = error else { return error };
    let reason = if message.is_empty() { "the message was not sent" } else { &message };
    let advice = ". Send or clear what is in the message box and try again, or type it yourself.";
    HostError::Refused { code, message: [reason.trim_end_matches('.'), advice].concat() }
}
