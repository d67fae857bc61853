//! What the model would see.

use serde_json::{Value, json};

use crate::TestHost;

/// All that would reach the model, by every route.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ModelView {
    /// The opening tool's `content` and `structuredContent`.
    pub result: Value,
    /// The text of each message that started a turn.
    pub messages: Vec<String>,
    /// The last `ui/update-model-context`.
    pub context: Value,
    /// The part of `window.openai`'s widget state that is not private.
    pub widget_state: Value,
    /// The parameters of each sampling request.
    pub sampling: Vec<Value>,
    /// The results of the view's own tools.
    pub view_tool_results: Vec<Value>,
}

impl ModelView {
    /// Whether `text` is anywhere in it.
    pub fn contains(&self, text: &str) -> bool {
        let Self { result, messages, context, widget_state, sampling, view_tool_results } = self;
        mentions(
            &json!([result, messages, context, widget_state, sampling, view_tool_results]),
            text,
        )
    }
}

fn mentions(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.contains(text),
        Value::Array(items) => items.iter().any(|item| mentions(item, text)),
        Value::Object(fields) => {
            fields.iter().any(|(key, it)| key.contains(text) || mentions(it, text))
        }
        other => !other.is_null() && other.to_string().contains(text),
    }
}

impl TestHost {
    /// What the model would see now.
    pub fn model(&self) -> ModelView {
        let state = self.state();
        let result =
            state.result.as_ref().map(|it| json!([it["content"], it["structuredContent"]]));
        // The model reads all of a widget state that is not in the three-part form.
        let mut widget_state = state.widget_state.clone();
        if let Some(fields) =
            widget_state.as_object_mut().filter(|it| it.contains_key("modelContent"))
        {
            fields.retain(|key, _| key != "privateContent");
        }
        ModelView { result: result.unwrap_or_default(), widget_state, ..state.model.clone() }
    }
}
