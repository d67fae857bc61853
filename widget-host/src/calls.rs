//! Tool calls, from the view to the server and from the model to the view.

use std::rc::Rc;

use futures::channel::oneshot;
use serde_json::{Value, json};
use widget_protocol::{
    Tool,
    wire::{
        Feature, code,
        message::{CallTool, Progress, ToolResult},
        method,
    },
};

use crate::{
    Fault, TestHost,
    host::Answer,
    js::tick,
    results::{failure, success},
};

pub(crate) struct Waiting {
    call: CallTool<Value>,
    answer: oneshot::Sender<Value>,
}

/// A tool call that the view is waiting on.
#[must_use = "dropping a call refuses it"]
pub struct Call<T> {
    /// What the view passed.
    pub input: T,
    host: TestHost,
    waiting: Waiting,
}

impl<T: Tool> Call<T> {
    /// Lets the tool succeed.
    pub async fn reply(self, output: T::Output) {
        self.end(success(json!(output), Value::Null)).await;
    }

    /// Lets the tool succeed, with data for the widget alone.
    pub async fn reply_with_hidden(self, output: T::Output, hidden: T::Hidden) {
        self.end(success(json!(output), json!(hidden))).await;
    }

    /// Lets the tool fail.
    pub async fn fail(self, message: &str) {
        self.end(failure(message)).await;
    }

    /// Reports progress.
    pub async fn progress(&self, progress: f64, total: f64) {
        let token = self.waiting.call.meta().progress_token().unwrap_or_default();
        self.host.post_notification(Progress::new(&token, progress, Some(total), None));
        tick().await;
    }

    async fn end(self, result: Value) {
        _ = self.waiting.answer.send(result);
        tick().await;
    }
}

impl TestHost {
    /// Answers the view's calls of `T` from now on. Other calls wait for [`TestHost::take_call`].
    pub fn on_call<T: Tool>(&self, tool: impl Fn(T) -> Result<T::Output, String> + 'static) {
        self.on(T::NAME, move |arguments| {
            let input =
                T::deserialize(arguments).map_err(|why| format!("Invalid arguments: {why}."));
            match input.and_then(&tool) {
                Ok(output) => success(json!(output), Value::Null),
                Err(message) => failure(&message),
            }
        });
    }

    /// Passes all the view's tool calls on: `server` takes `tools/call` parameters, and gives the
    /// result or why there is none.
    pub fn forward_calls<F>(&self, server: impl Fn(Value) -> F + 'static)
    where
        F: Future<Output = Result<Value, String>> + 'static,
    {
        self.state().server = Some(Rc::new(move |params| {
            let result = server(params);
            Box::pin(async { result.await.map_err(|why| (code::INTERNAL_ERROR, why)) })
        }));
    }

    /// The oldest call of `T` that is waiting for an answer.
    ///
    /// # Panics
    ///
    /// If there is none.
    #[track_caller]
    pub fn take_call<T: Tool>(&self) -> Call<T> {
        let index = self.state().waiting.iter().position(|it| is_of::<T>(&it.call));
        let Some(index) = index else { panic!("no call of {} is waiting", T::NAME) };
        let waiting = self.state().waiting.remove(index);
        Call { input: decode(waiting.call.arguments()), host: self.clone(), waiting }
    }

    /// The input of each call of `T` that the view has made.
    pub fn calls<T: Tool>(&self) -> Vec<T> {
        let calls = self.uses_of(Feature::CallTool).into_iter().map(CallTool);
        calls.filter(is_of::<T>).map(|call| decode(call.arguments())).collect()
    }

    /// Calls a tool that the view offers, as the model would. The error is the failure's message.
    pub async fn call_view_tool<T: Tool>(&self, input: T) -> Result<T::Output, String> {
        let params = CallTool::new(T::NAME, &json!(input), None).0;
        let result = self.request(method::CALL_TOOL, params).await.map_err(|(_, why)| why)?;
        self.state().model.view_tool_results.push(result.clone());
        tick().await;
        outcome(result).map(decode)
    }

    pub(crate) async fn call_tool(&self, params: Value) -> Answer {
        let call = CallTool(params);
        let (name, arguments) =
            (call.name().unwrap_or_default(), call.arguments().unwrap_or_default());
        let wait = async |_| {
            if let Some(server) = { self.state().server.clone() } {
                return server(call.0).await;
            }

            let (answer, answered) = oneshot::channel();
            self.state().waiting.push(Waiting { call, answer });
            answered.await.map_err(|_| (code::REFUSED, "The call was dropped".into()))
        };
        let result = self.serve(None, &name, arguments.clone(), wait).await?;
        if self.has(Fault::EchoesCalls) {
            self.tell_input(arguments);
            self.tell_result(result.clone());
        }
        Ok(self.as_delivered(result))
    }
}

fn is_of<T: Tool>(call: &CallTool<Value>) -> bool {
    call.name().as_deref() == Some(T::NAME)
}

/// A result's data, or its failure's message.
pub(crate) fn outcome(result: Value) -> Result<Option<Value>, String> {
    let result = ToolResult(result);
    if result.is_error() == Some(true) {
        Err(result.text())
    } else {
        Ok(result.structured_content())
    }
}

fn decode<T: serde::de::DeserializeOwned>(value: Option<Value>) -> T {
    let (name, value) = (std::any::type_name::<T>(), value.unwrap_or_default());
    T::deserialize(&value)
        .unwrap_or_else(|why| panic!("the view sent {value}, not a {name}: {why}"))
}
