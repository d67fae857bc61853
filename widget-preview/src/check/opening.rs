//! The tool call that a widget is opened with.

use serde_json::{Value, json};

use crate::{example::example, server, text};

/// Where a result is from. The first is the best.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Source {
    Case,
    Server,
    MadeUp,
}

impl Source {
    pub fn as_str(self) -> &'static str {
        ["a saved case", "the server", "made up"][self as usize]
    }
}

pub struct Opening {
    pub tool: String,
    pub input: Value,
    pub result: Value,
    pub source: Source,
}

impl Opening {
    /// A saved case, or else a real call if that can change nothing, or else data made up from the schema.
    pub async fn of(tool: &Value, cases: &[Value]) -> Self {
        let (name, schema) = (text(&tool["name"]), &tool["inputSchema"]);
        let case = cases
            .iter()
            .find(|it| it["tool"] == name && it["result"]["isError"] != true)
            .unwrap_or(&Value::Null);
        let input = if case.is_null() { example(schema, schema) } else { case["input"].clone() };
        let input = if input.is_object() { input } else { json!({}) };
        if !case["result"].is_null() {
            return Self {
                tool: name,
                input,
                result: case["result"].clone(),
                source: Source::Case,
            };
        }
        if tool["annotations"]["readOnlyHint"] == true
            && let Some(result) =
                server::call(&name, &input).await.ok().filter(|it| it["isError"] != true)
        {
            return Self { tool: name, input, result, source: Source::Server };
        }
        let data = Some(example(&tool["outputSchema"], &tool["outputSchema"]))
            .filter(Value::is_object)
            .unwrap_or(json!({}));
        let result = json!({ "content": [{ "type": "text", "text": data.to_string() }], "structuredContent": data });
        Self { tool: name, input, result, source: Source::MadeUp }
    }
}
