//! The tool call that opens the view.

use serde_json::{Value, json};
use widget_protocol::{Tool, wire::method};

use crate::{Fault, TestHost, js::tick};

/// A result as `widget-server` sends it.
pub(crate) fn success(output: Value, hidden: Value) -> Value {
    let content = json!([{ "type": "text", "text": output.to_string() }]);
    let mut result = json!({ "content": content, "structuredContent": output });
    if !hidden.is_null() {
        result["_meta"] = hidden;
    }
    result
}

/// A tool's result that says that it failed.
pub fn failure(message: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": message }], "isError": true })
}

impl TestHost {
    /// Sets the tool call that the next view to be mounted is told of, once it has shaken hands.
    #[must_use]
    pub fn with_call(self, input: Option<Value>, result: Option<Value>) -> Self {
        self.state().input = input;
        self.state().result = result;
        self
    }

    /// Sends the arguments as far as the model has written them.
    pub async fn send_partial_input(&self, arguments: Value) {
        self.notify(method::TOOL_INPUT_PARTIAL, json!({ "arguments": arguments })).await;
    }

    /// Sends the tool's input.
    pub async fn send_input<T: Tool>(&self, input: T) {
        self.send_raw_input(json!(input)).await;
    }

    /// Sends any arguments as the tool's input.
    pub async fn send_raw_input(&self, input: Value) {
        self.state().input = Some(input.clone());
        self.tell_input(input);
        tick().await;
    }

    /// Sends the tool's result.
    pub async fn send_result<T: Tool>(&self, output: T::Output) {
        self.send_raw_result(success(json!(output), Value::Null)).await;
    }

    /// Sends the tool's result, with data for the widget alone.
    pub async fn send_result_with_hidden<T: Tool>(&self, output: T::Output, hidden: T::Hidden) {
        self.send_raw_result(success(json!(output), json!(hidden))).await;
    }

    /// Says that the tool failed.
    pub async fn send_failure(&self, message: &str) {
        self.send_raw_result(failure(message)).await;
    }

    /// Sends any `CallToolResult`.
    pub async fn send_raw_result(&self, result: Value) {
        self.state().result = Some(result.clone());
        self.tell_result(result);
        tick().await;
    }

    /// Says that the call was cancelled.
    pub async fn send_cancelled(&self, reason: &str) {
        self.notify(method::TOOL_CANCELLED, json!({ "reason": reason })).await;
    }

    /// Tells a new view what is already known.
    pub(crate) fn replay_tool_call(&self) {
        let (input, result) = {
            let state = self.state();
            (state.input.clone(), state.result.clone())
        };
        input.into_iter().for_each(|input| self.tell_input(input));
        result.into_iter().for_each(|result| self.tell_result(result));
    }

    pub(crate) fn tell_input(&self, input: Value) {
        if self.has(Fault::NoInput) {
            return;
        }
        if !self.has(Fault::ResultOnlyInGlobals) {
            let arguments =
                if self.has(Fault::InputAsText) { input.to_string().into() } else { input.clone() };
            self.post_notification(method::TOOL_INPUT, json!({ "arguments": arguments }));
        }
        self.set_globals(json!({ "toolInput": input }));
    }

    pub(crate) fn tell_result(&self, result: Value) {
        let result = self.as_delivered(result);
        if !self.has(Fault::ResultOnlyInGlobals) {
            self.post_notification(method::TOOL_RESULT, result.clone());
        }
        self.set_globals(json!({
            "toolOutput": result["structuredContent"],
            "toolResponseMetadata": { "mcp_tool_result": result },
        }));
    }

    /// What is left of a result once the faults have had their way.
    pub(crate) fn as_delivered(&self, mut result: Value) -> Value {
        let is_dropped = |key: &str| match key {
            "content" | "isError" => false,
            "_meta" if self.has(Fault::DropsMeta) => true,
            _ => self.has(Fault::ContentOnly),
        };
        if let Some(fields) = result.as_object_mut() {
            fields.retain(|key, _| !is_dropped(key));
        }
        result
    }
}
