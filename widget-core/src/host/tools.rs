//! Calling the server's tools.

use std::{rc::Rc, time::Duration};

use serde::Serialize;
use widget_protocol::{
    Tool,
    wire::message::{self, CallTool, ToolResult, openai::EarlyToolResult},
};

use super::Host;
use crate::{
    Content, HostError, Json, Result,
    ledger::result_data,
    session::{DEFAULT_TIMEOUT, Delivery, hidden_part},
};

/// How far a tool has come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Grows with each report.
    pub progress: f64,
    /// What `progress` will reach, if known.
    pub total: Option<f64>,
    /// What the tool is doing.
    pub message: Option<String>,
}

/// Options of [`Host::call_tool_with_options`].
#[derive(Clone, Default)]
#[must_use]
pub struct CallOptions {
    timeout: Option<Duration>,
    on_progress: Option<Rc<dyn Fn(Json)>>,
}

impl CallOptions {
    /// How long to wait for the result or the next progress report. The default is 60 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Hears the tool's progress, where the host passes it on.
    pub fn on_progress(mut self, listener: impl Fn(Progress) + 'static) -> Self {
        self.on_progress = Some(Rc::new(move |params| {
            let report = message::Progress(params);
            listener(Progress {
                progress: report.progress().unwrap_or_default(),
                total: report.total(),
                message: report.message(),
            });
        }));
        self
    }
}

/// A tool's whole result.
pub struct ToolReply<T: Tool> {
    /// Its data.
    pub output: T::Output,
    result: ToolResult<Json>,
}

impl<T: Tool> ToolReply<T> {
    /// Its data for the widget alone, unless the host dropped that.
    pub fn hidden(&self) -> Option<T::Hidden> {
        let meta = self.result.meta().or_else(|| EarlyToolResult(self.result.0.clone()).meta())?;
        hidden_part(meta)?.decode().ok()
    }

    /// Its text, pictures, sounds and files. A block of any other kind is left out.
    pub fn content(&self) -> Vec<Content> {
        self.result.content().into_iter().filter_map(|block| block.0.decode().ok()).collect()
    }

    /// Its text.
    pub fn text(&self) -> String {
        self.result.text()
    }
}

impl Host {
    /// Calls a tool of the widget's server. [`use_tool`](crate::use_tool) does so with signals.
    ///
    /// ```no_run
    /// # use widget_core::{doc::*, *};
    /// # async fn example(host: Host) -> Result<()> {
    /// let roll = host.call_tool(&RollDice { sides: 6 }).await?;
    /// # Ok(()) }
    /// ```
    pub async fn call_tool<T: Tool>(self, input: &T) -> Result<T::Output> {
        Ok(self.call_tool_with_options(input, CallOptions::default()).await?.output)
    }

    /// Calls a tool with a time-out or progress reports, and gives its whole result.
    pub async fn call_tool_with_options<T: Tool>(
        self,
        input: &T,
        options: CallOptions,
    ) -> Result<ToolReply<T>> {
        let (data, result) = self.call_untyped(call_of(input), !T::INFO.read_only, options).await?;
        Ok(ToolReply { output: data.decode()?, result })
    }

    /// Gives the result's data, and the result. Shared by all tools, to keep pages small.
    pub(crate) async fn call_untyped(
        self,
        call: Result<CallTool<Json>>,
        writes: bool,
        CallOptions { timeout, on_progress }: CallOptions,
    ) -> Result<(Json, ToolResult<Json>)> {
        let timeout = timeout.map_or(DEFAULT_TIMEOUT, |it| it.as_secs_f64() * 1000.0);
        let delivery = Delivery { timeout, on_progress, alias: None };
        let result = self.session().call_tool(call?, writes, delivery).await?;
        Ok((result_data(&result)?.ok_or_else(HostError::no_data)?, result))
    }
}

pub(crate) fn call_of<T: Tool>(input: &T) -> Result<CallTool<Json>> {
    /// As a struct, it would bring serde-wasm-bindgen's hash table of field names into the page.
    #[derive(Serialize)]
    struct AsMap<'a, T> {
        #[serde(flatten)]
        input: &'a T,
    }
    Ok(CallTool::new(T::NAME, &Json::encode(&AsMap { input })?, None))
}
