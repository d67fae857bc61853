//! A tool as `tools/list` gives it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{JsonObject, Schemas, object};
use crate::{Tool, Visibility};

/// A tool as `tools/list` gives it, with its metadata in the standard form and in ChatGPT's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the fields are those of MCP's `Tool`")]
pub struct ToolDefinition {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub description: String,
    pub input_schema: JsonObject,
    pub output_schema: JsonObject,
    pub annotations: JsonObject,
    #[serde(rename = "_meta")]
    pub meta: JsonObject,
}

impl ToolDefinition {
    /// Describes `T`, without a link to its widget: only the bundler knows that URI.
    pub fn of<T: Tool>() -> Self {
        let info = T::INFO;
        let visibility: &[&str] = match info.visibility {
            Visibility::Both => &["model", "app"],
            Visibility::AppOnly => &["app"],
            Visibility::ModelOnly => &["model"],
        };
        let Schemas { input: input_schema, output: output_schema } =
            Schemas::exact::<T>().portable();
        let files = file_params(&input_schema);
        Self {
            name: T::NAME.into(),
            title: info.title.map(Into::into),
            description: match info.after {
                Some(first) => format!("{} Call {first} first.", info.description),
                None => info.description.into(),
            },
            input_schema,
            output_schema,
            annotations: object(json!({
                "readOnlyHint": info.read_only,
                "destructiveHint": info.destructive,
                "idempotentHint": info.idempotent,
                "openWorldHint": info.open_world,
            })),
            meta: object(json!({
                "ui": { "visibility": visibility },
                "openai/widgetAccessible": visibility.contains(&"app"),
                "openai/visibility": if visibility.contains(&"model") { "public" } else { "private" },
                "openai/toolInvocation/invoking": info.invoking,
                "openai/toolInvocation/invoked": info.invoked,
                "openai/fileParams": (!files.is_empty()).then_some(files),
            })),
        }
    }

    /// Makes the page at `uri` the one that shows this tool's result.
    pub fn link_widget(&mut self, uri: &str) {
        self.meta.entry("ui").or_insert(Value::Null)["resourceUri"] = uri.into();
        self.meta.insert("ui/resourceUri".into(), uri.into());
        self.meta.insert("openai/outputTemplate".into(), uri.into());
    }
}

/// The top-level fields that hold a [`FileParam`](crate::FileParam), or a list of them.
fn file_params(input: &JsonObject) -> Vec<String> {
    let is_file = |schema: &Value| schema["required"] == json!(["download_url", "file_id"]);
    let fields = input.get("properties").and_then(Value::as_object).into_iter().flatten();
    fields
        .filter(|(_, it)| is_file(it) || is_file(&it["items"]))
        .map(|(name, _)| name.clone())
        .collect()
}
