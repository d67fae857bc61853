//! One tool's way from JSON arguments to its typed handler and back.

use std::pin::Pin;

use rmcp::model::{CallToolResult, Icon};
use serde_json::Value;
use widget_protocol::{Schemas, Tool, ToolDefinition, ToolInfo};

use crate::{Context, Handler, StartError, ToolError, check::Checker, reply::Encoded};

pub(crate) type Outcome = Result<CallToolResult, ToolError>;
type Running = Pin<Box<dyn Future<Output = Result<Encoded, ToolError>> + Send>>;
type Start = dyn Fn(Value, &Context, &Checker) -> Result<Running, ToolError> + Send + Sync;

pub(crate) struct Route {
    pub name: &'static str,
    pub info: ToolInfo,
    pub definition: ToolDefinition,
    pub icons: Vec<Icon>,
    checker: Checker,
    start: Box<Start>,
}

impl Route {
    pub fn new<T: Tool, A: 'static, S: Send + Sync + 'static>(
        handler: impl Handler<T, A, S>,
        state: S,
    ) -> Result<Self, StartError> {
        let start = move |arguments, cx: &Context, checker: &Checker| {
            let running = handler.handle(checker.decode(arguments)?, cx, &state);
            Ok(Box::pin(async { running.await?.encode() }) as Running)
        };
        let bad_schema = |reason| StartError::BadSchema { tool: T::NAME.into(), reason };
        Ok(Self {
            name: T::NAME,
            info: T::INFO,
            definition: ToolDefinition::of::<T>(),
            icons: Vec::new(),
            checker: Checker::new(Schemas::exact::<T>()).map_err(bad_schema)?,
            start: Box::new(start),
        })
    }

    pub async fn run(&self, arguments: Value, cx: Context) -> Outcome {
        // A tool that reaches beyond the app's data may have acted before the store fails it.
        #[cfg(feature = "store")]
        cx.0.writes.fetch_add(self.info.open_world.into(), std::sync::atomic::Ordering::Relaxed);
        (self.start)(arguments, &cx, &self.checker)?.await?.into_wire(&self.checker)
    }
}
