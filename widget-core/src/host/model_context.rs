//! What the model knows about the view. Only what an author passes here reaches it.

use std::rc::Rc;

use serde::Serialize;
use widget_protocol::wire::{
    Content, Message, member,
    message::{Block, UpdateModelContext, openai::WidgetState},
};

use super::{FileId, Host, accepted, widget_state};
use crate::{
    HostError, Json, Result,
    bridge::{Millis, Payload},
    browser::{JsonCell, openai, timer},
    session::{DEFAULT_TIMEOUT, Delivery, Link, Session},
};

/// What the model should know about the view, for [`use_model_context`](crate::use_model_context)
/// and [`Host::set_model_context`]. A `String` converts to one.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ModelContext {
    content: Vec<Block<Json>>,
    data: Option<Json>,
    image_ids: Vec<Json>,
    error: Option<HostError>,
}

impl ModelContext {
    /// Adds text.
    pub fn text(mut self, text: &str) -> Self {
        self.content.push(Block::of_text(text));
        self
    }

    /// Adds any content. `window.openai` alone can carry only text.
    pub fn content(mut self, content: &Content) -> Self {
        match Json::encode(content) {
            Ok(content) => self.content.push(Block(content)),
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
        if !openai::has(member::SET_WIDGET_STATE) {
            self.error = Some(HostError::Unsupported("images by id".into()));
        }
        self.image_ids.push(Json::string(&file.0));
        self
    }

    pub(super) fn for_assistant(text: &str) -> Self {
        Self { content: vec![Block::for_assistant(text)], ..Self::default() }
    }

    /// The context as one part of a [`Briefing`], unless it cannot be sent.
    fn into_part(self) -> Result<Json> {
        if let Some(error) = self.error {
            return Err(error);
        }
        let update = UpdateModelContext::new(self.content, self.data.as_ref());
        Ok(Json::array(&[update.0, Json::array(&self.image_ids)]))
    }
}

impl From<String> for ModelContext {
    fn from(text: String) -> Self {
        Self::default().text(&text)
    }
}

/// The slot that holds the hand-offs which stand in the context, by name. It is filled whenever
/// the host has been sent any context, so that a later view knows that there is some to take back.
pub(super) const STANDING: &str = "context";

/// How long to wait for the host to take an update, and then before each further attempt.
const PATIENCE: Millis = 5000.0;
const RETRIES_MS: [f64; 3] = [250.0, 2000.0, 10_000.0];

/// Each update replaces the last, so the parts of the context are kept, and sent together.
pub(crate) struct Briefing {
    session: Rc<Session>,
    /// Each source's `[update, image ids]`.
    parts: Json,
    /// What the host is known to hold: null before the first update, and false while one is in doubt.
    held: JsonCell,
}

impl Briefing {
    pub fn of(session: &Rc<Session>) -> Rc<Self> {
        session.extension(|| Self {
            session: session.clone(),
            parts: Json::empty(),
            held: JsonCell::default(),
        })
    }

    /// Replaces what `source` has to say, without sending it.
    pub fn set(&self, source: &str, context: Option<ModelContext>) -> Result<()> {
        let part = context.map(ModelContext::into_part).transpose()?;
        self.parts.set(source, &part.unwrap_or(Json::NULL));
        Ok(())
    }

    /// Leaves `source` out of later updates, unless it has come to say something other than `text`.
    pub fn forget(&self, source: &str, text: &str) {
        let update = self.parts.get(source).and_then(|part| part.get("0")).map(UpdateModelContext);
        if update.and_then(|it| only_text(&it.content())).is_some_and(|it| it == text) {
            self.parts.set(source, &Json::NULL);
        }
    }

    /// Whether the host holds something else than there now is to say. In some hosts one widget's
    /// update replaces another's, so a view with nothing to say, or to take back, stays silent.
    pub fn has_news(&self) -> bool {
        let (update, images) = self.whole();
        match Some(self.held.get()).filter(|held| !held.0.is_null()) {
            Some(held) => !held.same_as(&Json::array(&[update.0, images])),
            None if !is_empty(&update, &images) => true,
            // What was said before is not for a copy in the host's modal to take back.
            None => {
                self.session.recall(STANDING).is_object() && self.session.modal_params().is_none()
            }
        }
    }

    /// Sends all that there is to say, and again if that is lost, which does no harm.
    pub async fn deliver(&self) -> Result<()> {
        let mut retries = RETRIES_MS.into_iter();
        loop {
            let sent = self.send(PATIENCE).await;
            match retries.next() {
                Some(delay) if sent.as_ref().is_err_and(HostError::is_lost) => {
                    timer::sleep(delay).await;
                }
                _ => return sent,
            }
            if !self.has_news() {
                return Ok(());
            }
        }
    }

    /// Sends all that there is to say.
    pub async fn send(&self, timeout: Millis) -> Result<()> {
        let session = &self.session;
        let has_bridge = session.linked(Some(member::SET_WIDGET_STATE)).await != Link::NoBridge;
        // Read afresh after each wait, so that the newest context is also the last one sent.
        let (update, images) = self.whole();
        let sending = Json::array(&[update.0.clone(), images.clone()]);
        let is_cleared = is_empty(&update, &images);
        if session.has_recalled() {
            session.keep(STANDING, &session.recall(STANDING).merged(&Json::NULL));
        }
        self.held.set(false.into());

        let sent = match has_bridge {
            true => session.request(update, Delivery { timeout, ..Delivery::PLAIN }).await,
            false => Err(HostError::Unsupported(UpdateModelContext::<Json>::METHOD.into())),
        };
        let (update, images) = self.whole();
        let model_content = match (sent.and_then(accepted), only_text(&update.content())) {
            // Null also takes back what an earlier update may have left there.
            (Ok(()), _) => Json::NULL,
            (Err(HostError::Unsupported(_)), Some(text))
                if openai::has(member::SET_WIDGET_STATE) =>
            {
                match update.structured_content() {
                    Some(data) => Json::field("text", &text).with("data", &data),
                    None => Json::string(&text),
                }
            }
            (failed, _) => return failed,
        };
        let parts = WidgetState::new(Some(&model_content), None, Some(&images));
        widget_state::write(session, parts).await?;
        self.held.set(sending);
        if is_cleared && is_empty(&update, &images) {
            session.keep(STANDING, &Json::NULL);
        }
        Ok(())
    }

    fn whole(&self) -> (UpdateModelContext<Json>, Json) {
        let (mut content, mut data, mut images) = (Vec::new(), None, Vec::new());
        for source in self.parts.keys() {
            let part = self.parts.get(&source).unwrap_or(Json::NULL).items();
            let [update, ids] = &part[..] else { continue };
            let update = UpdateModelContext(update.clone());
            content.append(&mut update.content());
            images.append(&mut ids.items());
            if let Some(more) = update.structured_content() {
                data = Some(data.unwrap_or(Json::NULL).merged(&more));
            }
        }
        let standing = self.session.recall(STANDING);
        content.extend(standing.keys().iter().filter_map(|name| standing.get(name).map(Block)));
        (UpdateModelContext::new(content, data.as_ref()), Json::array(&images))
    }
}

fn is_empty(update: &UpdateModelContext<Json>, images: &Json) -> bool {
    update.content().is_empty()
        && update.structured_content().is_none()
        && images.items().is_empty()
}

/// The blocks as one text, if all are text.
pub(super) fn only_text(blocks: &[Block<Json>]) -> Option<String> {
    blocks.iter().all(|block| block.text().is_some()).then(|| Block::joined(blocks, "\n\n"))
}

impl Host {
    /// Replaces what the last call told the model about the view, without starting a turn.
    ///
    /// ```no_run
    /// # use widget_core::*;
    /// let host = use_host();
    /// host.spawn(host.set_model_context(ModelContext::default().text("The map shows Lisbon.")));
    /// ```
    ///
    /// Prefer [`use_model_context`](crate::use_model_context), which also follows changes and
    /// remounts. Images need `window.openai`. Without it, a context that has any is refused whole.
    pub async fn set_model_context(self, context: ModelContext) -> Result<()> {
        let briefing = Briefing::of(&self.session());
        briefing.set("set", Some(context))?;
        briefing.send(DEFAULT_TIMEOUT).await
    }
}
