//! Tool calls, from the view to the server and from the model to the view.

use std::rc::Rc;

use futures::channel::oneshot;
use serde_json::{Value, json};
use widget_protocol::{
    Tool,
    wire::{Feature, code, method},
};

use crate::{
    Fault, TestHost,
    host::Answer,
    js::tick,
    model::text_of,
    results::{failure, success},
};

pub(crate) struct Waiting {
    params: Value,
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
        let token = &self.waiting.params["_meta"]["progressToken"];
        let params = json!({ "progressToken": token, "progress": progress, "total": total });
        self.host.notify(method::PROGRESS, params).await;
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
        let index = self.state().waiting.iter().position(|call| call.params["name"] == T::NAME);
        let Some(index) = index else { panic!("no call of {} is waiting", T::NAME) };
        let waiting = self.state().waiting.remove(index);
        Call { input: decode(waiting.params["arguments"].clone()), host: self.clone(), waiting }
    }

    /// The input of each call of `T` that the view has made.
    pub fn calls<T: Tool>(&self) -> Vec<T> {
        let calls = self.uses_of(Feature::CallTool).into_iter();
        calls.filter(|it| it["name"] == T::NAME).map(|it| decode(it["arguments"].clone())).collect()
    }

    /// Calls a tool that the view offers, as the model would. The error is the failure's message.
    pub async fn call_view_tool<T: Tool>(&self, input: T) -> Result<T::Output, String> {
        let params = json!({ "name": T::NAME, "arguments": input });
        let result = self.request(method::CALL_TOOL, params).await.map_err(|(_, why)| why)?;
        self.state().model.view_tool_results.push(result.clone());
        tick().await;
        match result["isError"] == true {
            true => Err(text_of(&result)),
            false => Ok(decode(result["structuredContent"].clone())),
        }
    }

    pub(crate) async fn call_tool(&self, params: Value) -> Answer {
        let (name, arguments) =
            (params["name"].as_str().unwrap_or("").to_owned(), params["arguments"].clone());
        let wait = async |_| {
            if let Some(server) = { self.state().server.clone() } {
                return server(params).await;
            }

            let (answer, answered) = oneshot::channel();
            self.state().waiting.push(Waiting { params, answer });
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

fn decode<T: serde::de::DeserializeOwned>(value: Value) -> T {
    let name = std::any::type_name::<T>();
    T::deserialize(&value)
        .unwrap_or_else(|why| panic!("the view sent {value}, not a {name}: {why}"))
}
