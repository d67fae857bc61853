//! One tool's way from JSON arguments to its typed handler and back.

use std::pin::Pin;

use jsonschema::{Validator, paths::LocationSegment};
use rmcp::model::CallToolResult;
use serde_json::Value;
use widget_protocol::{Tool, ToolDefinition, ToolInfo};

use crate::{
    Context, StartError, ToolError,
    reply::{self, inexact_integer, inexact_message},
};

pub(crate) type Outcome = Result<CallToolResult, ToolError>;
type Running = Pin<Box<dyn Future<Output = Outcome> + Send>>;

/// More would bury the first, which is often the cause of the rest.
const MAX_REPORTED_MISTAKES: usize = 5;

/// An `async fn(T) -> Result<T>` or an `async fn(T, Context) -> Result<T>`, where `T` is a tool.
#[diagnostic::on_unimplemented(
    message = "this is not a tool handler",
    note = "write `async fn(input: T) -> widget_server::Result<T>`, where `T` is marked `#[tool]`; \
            a second argument may be a `Context`"
)]
pub trait Handler<T: Tool, Arguments>: Send + Sync + 'static {
    #[doc(hidden)]
    fn handle(
        &self,
        input: T,
        cx: Context,
    ) -> impl Future<Output = reply::Result<T>> + Send + 'static;
}

impl<T: Tool, F, Fut> Handler<T, (T,)> for F
where
    F: Fn(T) -> Fut + Send + Sync + 'static,
    Fut: Future<Output = reply::Result<T>> + Send + 'static,
{
    fn handle(
        &self,
        input: T,
        _: Context,
    ) -> impl Future<Output = reply::Result<T>> + Send + 'static {
        self(input)
    }
}

impl<T: Tool, F, Fut> Handler<T, (T, Context)> for F
where
    F: Fn(T, Context) -> Fut + Send + Sync + 'static,
    Fut: Future<Output = reply::Result<T>> + Send + 'static,
{
    fn handle(
        &self,
        input: T,
        cx: Context,
    ) -> impl Future<Output = reply::Result<T>> + Send + 'static {
        self(input, cx)
    }
}

pub(crate) struct Route {
    pub name: &'static str,
    pub info: ToolInfo,
    pub definition: ToolDefinition,
    input: Validator,
    output: Validator,
    handler: Box<dyn Fn(Value, Context) -> Result<Running, ToolError> + Send + Sync>,
}

impl Route {
    pub fn new<T: Tool, A: 'static>(handler: impl Handler<T, A>) -> Result<Self, StartError> {
        let handler = move |arguments, cx| {
            let input = serde_path_to_error::deserialize(arguments).map_err(|error| {
                ToolError::invalid_arguments(format_args!("`{}`: {}", error.path(), error.inner()))
            })?;
            let running = handler.handle(input, cx);
            Ok(Box::pin(async { running.await?.into_wire() }) as Running)
        };
        let definition = ToolDefinition::of::<T>();
        let validator = |schema: &widget_protocol::JsonObject| {
            let bad_schema = |reason| StartError::BadSchema { tool: T::NAME.into(), reason };
            if schema.get("type") != Some(&"object".into()) {
                return Err(bad_schema(
                    "MCP takes only objects. Wrap the value in a struct".into(),
                ));
            }
            jsonschema::validator_for(&schema.clone().into())
                .map_err(|it| bad_schema(it.to_string()))
        };
        let (input, output) =
            (validator(&definition.input_schema)?, validator(&definition.output_schema)?);
        Ok(Self {
            name: T::NAME,
            info: T::INFO,
            definition,
            input,
            output,
            handler: Box::new(handler),
        })
    }

    /// The schemas say more than the types do, such as ranges, and that a number is not NaN.
    pub async fn run(&self, mut arguments: Value, cx: Context) -> Outcome {
        whole_floats_to_integers(&mut arguments);
        let inexact = inexact_integer(&arguments).map(|path| inexact_message(&path));
        if let Some(mistakes) = inexact.or_else(|| mistakes(&self.input, &arguments)) {
            return Err(ToolError::invalid_arguments(mistakes));
        }
        let result = (self.handler)(arguments, cx)?.await?;
        match result.structured_content.as_ref().and_then(|output| mistakes(&self.output, output)) {
            Some(why) => {
                Err(ToolError::internal(format_args!("the result breaks its schema: {why}")))
            }
            None => Ok(result),
        }
    }
}

/// JSON Schema counts `6.0` as an integer, some clients send it so, and serde does not take it.
fn whole_floats_to_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(whole_floats_to_integers),
        Value::Object(fields) => fields.values_mut().for_each(whole_floats_to_integers),
        Value::Number(number) if number.is_f64() => {
            let is_exact = |it: &f64| it.fract() == 0.0 && it.abs() < 2_f64.powi(53);
            if let Some(whole) = number.as_f64().filter(is_exact) {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
}

fn mistakes(schema: &Validator, value: &Value) -> Option<String> {
    if schema.is_valid(value) {
        return None;
    }
    let mistakes = schema.iter_errors(value).take(MAX_REPORTED_MISTAKES).map(|mistake| {
        let path = mistake.instance_path().iter().map(|segment| match segment {
            LocationSegment::Property(key) => format!(".{key}"),
            LocationSegment::Index(index) => format!("[{index}]"),
        });
        // Masked, since the value may be megabytes long, and must not reach the log.
        match path.collect::<String>().strip_prefix('.') {
            Some(path) => format!("`{path}`: {}", mistake.masked()),
            None => mistake.masked().to_string(),
        }
    });
    Some(mistakes.collect::<Vec<_>>().join("; "))
}
