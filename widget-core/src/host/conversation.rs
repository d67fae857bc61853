//! Telling the model things. Only what is passed here reaches it.

use std::cell::RefCell;

use serde::Serialize;
use widget_protocol::wire::{Content, member, method};

use super::{FileId, Host, widget_state};
use crate::{
    HostError, Json, Result,
    bridge::Payload,
    browser::openai,
    session::{Link, Request},
};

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
    /// What happened, in a short third-person sentence.
    fn report(&self) -> String;
    /// What the model should do about it.
    fn next_step(&self) -> String;
}

/// When the model learns of a [`HandOff`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Now: a message starts a turn.
    Start,
    /// At its next turn: the event joins its context, until another of that name replaces it or
    /// [`Host::withdraw`] takes it out.
    Next,
}

/// What the model should know about the view, for [`Host::set_model_context`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ModelContext {
    content: Vec<Json>,
    data: Option<Json>,
    image_ids: Vec<Json>,
    error: Option<HostError>,
}

impl ModelContext {
    /// Adds text.
    pub fn text(mut self, text: &str) -> Self {
        self.content.extend(Json::text_content(text).items());
        self
    }

    /// Adds any content. `window.openai` alone can carry only text.
    pub fn content(mut self, content: &Content) -> Self {
        match Json::encode(content) {
            Ok(content) => self.content.push(content),
            Err(error) => self.error = Some(error),
        }
        self
    }

    /// Sets structured data, which must be a struct or a map.
    pub fn data(mut self, data: &impl Serialize) -> Self {
        match Json::encode(data) {
            Ok(data) if data.is_object() => self.data = Some(data),
            Ok(_) => {
                self.error = Some(HostError::Unencodable("context data must be a struct".into()))
            }
            Err(error) => self.error = Some(error),
        }
        self
    }

    /// Adds an image that was uploaded or selected, or came with a tool call.
    pub fn image(mut self, file: &FileId) -> Self {
        self.image_ids.push(Json::string(&file.0));
        self
    }
}

/// Each update replaces the last, so the parts are kept and sent together.
#[derive(Default)]
struct Shared {
    context: ModelContext,
    hand_offs: Vec<(&'static str, Json)>,
}

impl Shared {
    /// Returns whether there was such a hand-off.
    fn withdraw(&mut self, name: &str) -> bool {
        self.hand_offs.extract_if(.., |(other, _)| *other == name).count() > 0
    }
}

impl Host {
    /// Sends a message as the user, which starts a turn.
    pub async fn send_message(self, text: impl AsRef<str>) -> Result<()> {
        self.send_blocks(Json::text_content(text.as_ref())).await
    }

    /// Sends a message that may hold images and resources. `window.openai` alone cannot.
    pub async fn send_content(self, content: Vec<Content>) -> Result<()> {
        self.send_blocks(Json::encode(&content)?).await
    }

    /// Reports a user's action to the model.
    pub async fn hand_off<E: HandOff>(self, event: E, turn: Turn) -> Result<()> {
        let data = Json::encode(&event)?.to_text().unwrap_or_default();
        let text = format!("{} {}\n\n[{}] {data}", event.report(), event.next_step(), E::NAME);
        let shared = self.session().extension(RefCell::<Shared>::default);
        let had_earlier = shared.borrow_mut().withdraw(E::NAME);
        if turn == Turn::Start {
            if had_earlier {
                // It would contradict the message. Failing to say so is no reason not to send that.
                _ = self.send_model_context().await;
            }
            return self.send_message(text).await;
        }
        let block = Json::text_content(&text).items().remove(0);
        shared.borrow_mut().hand_offs.push((E::NAME, block.clone()));
        let sent = self.send_model_context().await;
        if sent.is_err() {
            shared.borrow_mut().hand_offs.retain(|(_, other)| other.0 != block.0);
        }
        sent
    }

    /// Takes an event that was handed off with [`Turn::Next`] out of the model's context.
    pub async fn withdraw<E: HandOff>(self) -> Result<()> {
        let was_there =
            self.session().extension(RefCell::<Shared>::default).borrow_mut().withdraw(E::NAME);
        if was_there { self.send_model_context().await } else { Ok(()) }
    }

    /// Replaces what the model knows about the view, without starting a turn.
    ///
    /// ```no_run
    /// # use widget_core::*;
    /// let host = use_host();
    /// host.spawn(host.set_model_context(ModelContext::default().text("The map shows Lisbon.")));
    /// ```
    ///
    /// Images need `window.openai`. Without it, a context that has any is refused whole.
    pub async fn set_model_context(self, context: ModelContext) -> Result<()> {
        if let Some(error) = context.error {
            return Err(error);
        }
        if !context.image_ids.is_empty() && !openai::has(member::SET_WIDGET_STATE) {
            return Err(HostError::Unsupported("images by id".into()));
        }
        self.session().extension(RefCell::<Shared>::default).borrow_mut().context = context;
        self.send_model_context().await
    }

    async fn send_blocks(self, content: Json) -> Result<()> {
        let mut request =
            Request::new(method::MESSAGE, Json::field("role", "user").with("content", &content));
        if let Some(prompt) = only_text(&content.items()) {
            let names = [member::SEND_FOLLOW_UP_MESSAGE, member::SEND_FOLLOWUP_TURN];
            let alias = names.into_iter().find(|name| openai::has(name)).unwrap_or(names[0]);
            request = request.alias(alias, vec![Json::field("prompt", &prompt)]);
        }
        self.ask(request).await.map(drop)
    }

    async fn send_model_context(self) -> Result<()> {
        let session = self.session();
        let has_bridge = session.linked(Some(member::SET_WIDGET_STATE)).await != Link::NoBridge;
        // Read afresh after each wait, so that the newest context is also the last one sent.
        let shared = session.extension(RefCell::<Shared>::default);
        let current = || {
            let Shared { context, hand_offs } = &*shared.borrow();
            let mut context = context.clone();
            context.content.extend(hand_offs.iter().map(|(_, block)| block.clone()));
            context
        };

        let mut sent = Err(HostError::Unsupported(method::UPDATE_MODEL_CONTEXT.into()));
        if has_bridge {
            let ModelContext { content, data, .. } = current();
            let params = Json::object(&[("content", &Json::array(&content))]);
            data.inspect(|data| params.set("structuredContent", data));
            sent = self.ask(Request::new(method::UPDATE_MODEL_CONTEXT, params)).await.map(drop);
        }

        let ModelContext { content, data, image_ids, .. } = current();
        let model_content = match (sent, only_text(&content)) {
            // Null also takes back what an earlier update may have left there.
            (Ok(()), _) => Json::NULL,
            (Err(HostError::Unsupported(_)), Some(text))
                if openai::has(member::SET_WIDGET_STATE) =>
            {
                data.map_or_else(
                    || Json::string(&text),
                    |data| Json::field("text", &text).with("data", &data),
                )
            }
            (failed, _) => return failed,
        };
        let parts = [("modelContent", &model_content), ("imageIds", &Json::array(&image_ids))];
        widget_state::write(&session, &Json::object(&parts)).await
    }
}

/// The blocks as one text, if all are text.
fn only_text(blocks: &[Json]) -> Option<String> {
    let texts: Option<Vec<String>> = blocks.iter().map(|block| block.get_string("text")).collect();
    Some(texts?.join("\n\n"))
}
