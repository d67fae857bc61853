//! What a handler returns.

use rmcp::model::{CallToolResult, ContentBlock, MetaObject};
use serde_json::Value;
use widget_protocol::Tool;

use crate::ToolError;

/// What the handler of the tool `T` returns.
pub type Result<T> = std::result::Result<Reply<T>, ToolError>;

/// A tool's successful result.
#[must_use]
pub struct Reply<T: Tool> {
    output: T::Output,
    text: Option<String>,
    directions: Option<String>,
    hidden: Option<T::Hidden>,
}

impl<T: Tool> Reply<T> {
    /// A result with data that the model and the widget both read.
    pub fn new(output: T::Output) -> Self {
        Self { output, text: None, directions: None, hidden: None }
    }

    /// Adds a short account in words. Hosts without widgets show it, and so does a widget that fails.
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.text = Some(text.into());
        self
    }

    /// Tells the assistant what to do next, and why.
    pub fn next(mut self, step: &str, why: &str) -> Self {
        self.directions = Some(format!("Next: {step} Why: {why}"));
        self
    }

    /// Adds data for the widget alone. Some hosts drop it, so the widget must work without it.
    pub fn hidden(mut self, hidden: T::Hidden) -> Self {
        self.hidden = Some(hidden);
        self
    }

    pub(crate) fn into_wire(self) -> std::result::Result<CallToolResult, ToolError> {
        let output = serde_json::to_value(self.output)?;
        let hidden = serde_json::to_value(self.hidden)?;
        to_wire(self.text.into_iter().chain(self.directions).collect(), output, hidden)
    }
}

fn to_wire(
    texts: Vec<String>,
    output: Value,
    hidden: Value,
) -> std::result::Result<CallToolResult, ToolError> {
    if let Some(path) = inexact_integer(&output).or_else(|| inexact_integer(&hidden)) {
        let message = format!("The result's {}.", inexact_message(&path));
        return Err(ToolError::logged(&message, &message));
    }
    // Some hosts hand a widget only `content`, so the data is there too.
    let content = texts.into_iter().chain([output.to_string()]).map(ContentBlock::text);
    let mut result = CallToolResult::success(content.collect());
    result.structured_content = Some(output);
    result.meta = match hidden {
        Value::Null => None,
        Value::Object(fields) => Some(MetaObject(fields)),
        _ => return Err(ToolError::internal("a tool's hidden data must be a struct or a map")),
    };
    Ok(result)
}

/// The path to an integer that JavaScript, and so most hosts, would round.
pub(crate) fn inexact_integer(value: &Value) -> Option<String> {
    const MAX_SAFE_INTEGER: u128 = (1 << 53) - 1;
    match value {
        Value::Number(number) => {
            (number.as_i128()?.unsigned_abs() > MAX_SAFE_INTEGER).then(String::new)
        }
        Value::Array(items) => (items.iter().enumerate())
            .find_map(|(index, item)| Some(format!("[{index}]{}", inexact_integer(item)?))),
        Value::Object(fields) => {
            fields.iter().find_map(|(key, item)| Some(format!(".{key}{}", inexact_integer(item)?)))
        }
        _ => None,
    }
}

pub(crate) fn inexact_message(path: &str) -> String {
    let path = path.trim_start_matches('.');
    format!("`{path}` is an integer past 2^53, which JSON does not carry exactly")
}
