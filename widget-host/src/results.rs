//! The tool call that opens the view.

use serde_json::{Value, json};
use widget_protocol::{
    Tool,
    wire::{
        INSTANCE_ID,
        message::{
            Block, ToolCancelled, ToolInput, ToolInputPartial, ToolResult, openai::ResponseMetadata,
        },
    },
};

use crate::{Fault, TestHost, js::tick};

/// A result as `widget-server` sends it.
pub(crate) fn success(output: Value, hidden: Value) -> Value {
    let (content, meta) = (Block::of_text(&output.to_string()), Some(&hidden));
    ToolResult::new(vec![content], Some(&output), None, meta.filter(|it| !it.is_null())).0
}

/// A result that opens a widget, with the id under which that may keep state in the browser.
fn opening(output: Value, mut hidden: Value) -> Value {
    if hidden.is_null() || hidden.is_object() {
        hidden[INSTANCE_ID] = format!("simulated-{:.16}", js_sys::Math::random()).into();
    }
    success(output, hidden)
}

/// A tool's result that says that it failed.
pub fn failure(message: &str) -> Value {
    ToolResult::new(vec![Block::of_text(message)], None, Some(true), None).0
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
        self.post_notification(ToolInputPartial::new(&arguments));
        tick().await;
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
        self.send_raw_result(opening(json!(output), Value::Null)).await;
    }

    /// Sends the tool's result, with data for the widget alone.
    pub async fn send_result_with_hidden<T: Tool>(&self, output: T::Output, hidden: T::Hidden) {
        self.send_raw_result(opening(json!(output), json!(hidden))).await;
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
        self.post_notification(ToolCancelled::new(Some(reason)));
        tick().await;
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
            self.post_notification(ToolInput::new(&arguments));
        }
        self.set_globals(json!({ "toolInput": input }));
    }

    pub(crate) fn tell_result(&self, result: Value) {
        let result = ToolResult(self.as_delivered(result));
        if !self.has(Fault::ResultOnlyInGlobals) {
            self.post_notification(result.clone());
        }
        self.set_globals(json!({
            "toolOutput": result.structured_content(),
            "toolResponseMetadata": ResponseMetadata::new(Some(&result.0), None).0,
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
