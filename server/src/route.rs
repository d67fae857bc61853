//! One tool's way from JSON arguments to its typed handler and back.

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures::{FutureExt, future::BoxFuture};
use jsonschema::{Validator, paths::LocationSegment};
use rmcp::model::CallToolResult;
use serde_json::Value;
use widget_protocol::{Tool, ToolDefinition};

use crate::{
    StartError, ToolError,
    reply::{self, inexact_integer, inexact_message},
};

type Outcome = Result<CallToolResult, ToolError>;
type ErasedHandler = Box<dyn Fn(Value) -> BoxFuture<'static, Outcome> + Send + Sync>;

/// More would bury the first, which is often the cause of the rest.
const MAX_REPORTED_MISTAKES: usize = 5;

pub(crate) struct Route {
    pub definition: ToolDefinition,
    pub widget: Option<&'static str>,
    validator: Validator,
    handler: ErasedHandler,
}

impl Route {
    pub fn new<T, F, Fut>(handler: F) -> Result<Self, StartError>
    where
        T: Tool,
        F: Fn(T) -> Fut + Send + Sync + 'static,
        Fut: Future<Output = reply::Result<T>> + Send + 'static,
    {
        let handler = Arc::new(handler);
        let handler: ErasedHandler = Box::new(move |arguments| {
            let handler = handler.clone();
            Box::pin(async move {
                let input = serde_path_to_error::deserialize(arguments).map_err(|error| {
                    invalid_arguments(&format!("`{}`: {}", error.path(), error.inner()))
                })?;
                handler(input).await?.into_wire()
            })
        });
        Self::checked(ToolDefinition::of::<T>(), T::INFO.widget, handler)
    }

    fn checked(
        definition: ToolDefinition,
        widget: Option<&'static str>,
        handler: ErasedHandler,
    ) -> Result<Self, StartError> {
        let bad_schema = |reason| StartError::BadSchema { tool: definition.name.clone(), reason };
        if definition.output_schema.get("type") != Some(&"object".into()) {
            return Err(bad_schema("MCP takes only objects as output. Wrap it in a struct".into()));
        }
        let validator = jsonschema::validator_for(&definition.input_schema.clone().into())
            .map_err(|error| bad_schema(error.to_string()))?;
        Ok(Self { definition, widget, validator, handler })
    }

    pub async fn call(&self, arguments: Value) -> CallToolResult {
        let run = async {
            self.validate(&arguments)?;
            let handled = AssertUnwindSafe((self.handler)(arguments)).catch_unwind().await;
            handled.unwrap_or_else(|_| Err(ToolError::internal("the handler panicked")))
        };
        run.await.unwrap_or_else(ToolError::into_wire)
    }

    /// Enforces what the schema says and serde does not, such as ranges and lengths.
    fn validate(&self, arguments: &Value) -> Result<(), ToolError> {
        if let Some(path) = inexact_integer(arguments) {
            return Err(invalid_arguments(&inexact_message(&path)));
        }
        if self.validator.is_valid(arguments) {
            return Ok(());
        }
        let mistakes = self.validator.iter_errors(arguments).take(MAX_REPORTED_MISTAKES);
        let mistakes = mistakes.map(|mistake| {
            let path = mistake.instance_path().iter().map(|segment| match segment {
                LocationSegment::Property(key) => format!(".{key}"),
                LocationSegment::Index(index) => format!("[{index}]"),
            });
            // Masked, since the value may be megabytes long, and the caller knows it.
            match path.collect::<String>().strip_prefix('.') {
                Some(path) => format!("`{path}`: {}", mistake.masked()),
                None => mistake.masked().to_string(),
            }
        });
        Err(invalid_arguments(&mistakes.collect::<Vec<_>>().join("; ")))
    }
}

fn invalid_arguments(mistakes: &str) -> ToolError {
    ToolError::new(format!("Invalid arguments: {mistakes}."))
}
