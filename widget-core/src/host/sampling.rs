//! Completions from the host's model.

use std::time::Duration;

use serde::Serialize;
use widget_protocol::{
    Tool,
    wire::{
        Content,
        message::{Block, CreateMessage, SamplingMessage, ToolUse, ToolUseResult},
    },
};

use super::Host;
use crate::{
    Json, Result,
    bridge::Payload,
    browser::page::tool_definition,
    session::{DEFAULT_TIMEOUT, Delivery},
};

/// A conversation for the host's model to continue, through [`Host::sample`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Sampling {
    params: Result<Json>,
    timeout: Option<Duration>,
}

impl Sampling {
    /// A prompt, and the most tokens that the answer may have.
    pub fn new(prompt: &str, max_tokens: u32) -> Self {
        let params = CreateMessage::new(Vec::new(), max_tokens.into(), None, None).0;
        Self { params: Ok(params), timeout: None }.user(&Content::text(prompt))
    }

    /// Sets the system prompt.
    pub fn system(self, prompt: &str) -> Self {
        self.option("systemPrompt", &prompt)
    }

    /// Sets another of MCP's sampling parameters, such as `temperature`.
    pub fn option(self, name: &str, value: &impl Serialize) -> Self {
        Self { params: self.params.and_then(|it| Ok(it.with(name, &Json::encode(value)?))), ..self }
    }

    /// Sets how long to wait, the user's approval included. The default is 60 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Adds a message from the user.
    pub fn user(self, content: &Content) -> Self {
        self.message("user", Json::encode(content))
    }

    /// Adds an earlier completion, to carry on from.
    pub fn assistant(self, completion: &Completion) -> Self {
        self.message("assistant", Ok(completion.content.clone()))
    }

    /// Lets the model ask for `T`, which the widget declares with `Widget::view_tool`.
    pub fn tool<T: Tool>(self) -> Self {
        self.push("tools", tool_definition(T::NAME_IN_VIEW, T::INFO.description))
    }

    /// Adds the outputs for the ids that [`Completion::tool_uses`] gave.
    pub fn tool_results(self, outputs: &[(String, impl Serialize)]) -> Self {
        let results = outputs.iter().map(|(id, output)| {
            let text = Json::encode(output)?.to_text().unwrap_or_default();
            Ok(ToolUseResult::new("tool_result", id, vec![Block::of_text(&text)]).0)
        });
        self.message("user", results.collect::<Result<Vec<_>>>().map(|it| Json::array(&it)))
    }

    fn message(self, role: &str, content: Result<Json>) -> Self {
        self.push("messages", content.map(|it| SamplingMessage::new(role, &it).0))
    }

    fn push(self, list: &str, item: Result<Json>) -> Self {
        let params = self.params.and_then(|params| {
            let mut items = params.get(list).unwrap_or(Json::NULL).items();
            items.push(item?);
            Ok(params.with(list, &Json::array(&items)))
        });
        Self { params, ..self }
    }
}

/// What the host's model answered.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    /// The model's name.
    pub model: Option<String>,
    /// Why it stopped, such as `endTurn`, `maxTokens` or `toolUse`.
    pub stop_reason: Option<String>,
    /// One content block, or an array of them.
    pub content: Json,
}

impl Completion {
    /// Its text.
    pub fn text(&self) -> String {
        self.blocks().into_iter().filter_map(|block| Block(block).text()).collect()
    }

    /// The id and input of each call of `T` that the model asks for.
    pub fn tool_uses<T: Tool>(&self) -> Result<Vec<(String, T)>> {
        let is_use =
            |block: &ToolUse<Json>| block.name().is_some_and(|name| name == T::NAME_IN_VIEW);
        let uses = self.blocks().into_iter().map(ToolUse).filter(is_use).map(|block| {
            Ok((
                block.id().unwrap_or_default(),
                block.input().unwrap_or_else(Json::empty).decode()?,
            ))
        });
        uses.collect()
    }

    fn blocks(&self) -> Vec<Json> {
        if self.content.is_object() { vec![self.content.clone()] } else { self.content.items() }
    }
}

impl Host {
    /// Asks the host's model for a completion, outside the conversation.
    ///
    /// ```no_run
    /// # use widget_core::*;
    /// # async fn example(host: Host) -> Result<()> {
    /// let title = host.sample(Sampling::new("Name a list of groceries.", 20)).await?.text();
    /// # Ok(()) }
    /// ```
    pub async fn sample(self, sampling: Sampling) -> Result<Completion> {
        let request = CreateMessage(sampling.params?);
        self.require(if request.tools().is_some() { "sampling.tools" } else { "sampling" }).await?;
        let timeout = sampling.timeout.map_or(DEFAULT_TIMEOUT, |it| it.as_secs_f64() * 1000.0);
        let reply = self.ask(request, Delivery { timeout, ..Delivery::PLAIN }).await?;
        Ok(Completion {
            model: reply.model(),
            stop_reason: reply.stop_reason(),
            content: reply.content().unwrap_or(Json::NULL),
        })
    }
}
