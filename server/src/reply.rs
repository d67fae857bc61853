//! What a handler returns.

use base64::{Engine, prelude::BASE64_STANDARD};
use rmcp::model::{CallToolResult, ContentBlock, MetaObject, ResourceContents};
use serde::Serialize;
use serde_json::Value;
use widget_protocol::{JsonObject, Tool, wire::NEXT_STEP};

use crate::{
    ToolError,
    check::{Checker, numbers},
};

/// What the handler of the tool `T` returns.
pub type Result<T> = std::result::Result<Reply<T>, ToolError>;

/// A tool's successful result.
#[must_use]
pub struct Reply<T: Tool> {
    output: T::Output,
    hidden: Option<T::Hidden>,
    extras: Extras,
}

/// The parts that are the same for every tool.
#[derive(Default)]
struct Extras {
    text: Option<String>,
    directions: Option<String>,
    blocks: Vec<ContentBlock>,
    meta: JsonObject,
}

impl<T: Tool> Reply<T> {
    /// A result with data that the model and the widget both read.
    pub fn new(output: T::Output) -> Self {
        Self { output, hidden: None, extras: Extras::default() }
    }

    /// Adds a short account in words. Hosts without widgets show it, and so does a widget that fails.
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.extras.text = Some(text.into());
        self
    }

    /// Tells the assistant what to do next, and why.
    pub fn next(mut self, step: &str, why: &str) -> Self {
        self.extras.directions = Some(format!("{step} Why: {why}"));
        self
    }

    /// Adds data for the widget alone. Some hosts drop it, so the widget must work without it.
    pub fn hidden(mut self, hidden: T::Hidden) -> Self {
        self.hidden = Some(hidden);
        self
    }

    /// Adds a picture, for the model and the widget.
    pub fn image(self, bytes: impl AsRef<[u8]>, mime_type: &str) -> Self {
        self.block(ContentBlock::image(BASE64_STANDARD.encode(bytes), mime_type))
    }

    /// Adds a sound, for the model and the widget.
    pub fn audio(self, bytes: impl AsRef<[u8]>, mime_type: &str) -> Self {
        self.block(ContentBlock::audio(BASE64_STANDARD.encode(bytes), mime_type))
    }

    /// Adds a file, as an embedded resource: in text if it is UTF-8, and otherwise in base64.
    pub fn resource(self, uri: &str, bytes: impl AsRef<[u8]>, mime_type: &str) -> Self {
        let contents = match str::from_utf8(bytes.as_ref()) {
            Ok(text) => ResourceContents::text(text, uri),
            Err(_) => ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri),
        };
        self.block(ContentBlock::resource(contents.with_mime_type(mime_type)))
    }

    /// Adds a key to the result's `_meta`, for a host that asks for one.
    pub fn meta(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.extras.meta.insert(key.into(), value.into());
        self
    }

    fn block(mut self, block: ContentBlock) -> Self {
        self.extras.blocks.push(block);
        self
    }

    pub(crate) fn encode(self) -> std::result::Result<Encoded, ToolError> {
        let (output, hidden) = (to_json(&self.output)?, to_json(&self.hidden)?);
        Ok(Encoded { output, hidden, extras: self.extras })
    }
}

/// A result's data as JSON, unless that would change a number in it.
pub(crate) fn to_json(data: &impl Serialize) -> std::result::Result<Value, ToolError> {
    let json = serde_json::to_value(data)?;
    match numbers::inexact_integer(&json).or_else(|| numbers::non_finite(data, &json)) {
        None => Ok(json),
        Some(fault) => {
            let message = format!("The result's {fault}.");
            Err(ToolError::logged(&message, &message))
        }
    }
}

/// A [`Reply`] whose types have become JSON.
pub(crate) struct Encoded {
    output: Value,
    hidden: Value,
    extras: Extras,
}

impl Encoded {
    pub fn into_wire(self, checker: &Checker) -> std::result::Result<CallToolResult, ToolError> {
        let Self { mut output, hidden, extras: Extras { text, directions, blocks, mut meta } } =
            self;
        checker.check_output(&output)?;
        match hidden {
            Value::Null => {}
            Value::Object(fields) => meta.extend(fields),
            _ => return Err(ToolError::internal("a tool's hidden data must be a struct or a map")),
        }
        let words = text.into_iter().chain(directions.iter().map(|it| format!("Next: {it}")));
        // Some hosts hand a widget only `content`, so the data is there too.
        let data = ContentBlock::text(output.to_string());
        let content = words.map(ContentBlock::text).chain(blocks).chain([data]).collect();
        if let Some(directions) = directions {
            output[NEXT_STEP] = directions.into();
        }
        let mut result = CallToolResult::success(content);
        result.structured_content = Some(output);
        result.meta = (!meta.is_empty()).then_some(MetaObject(meta));
        Ok(result)
    }
}
