//! The parts that need JSON Schemas or JSON text: how tools and widgets are described to hosts.

mod contract;
mod definition;
mod manifest;
mod schema;
mod widget;

pub use contract::{ContractError, KnownTool, Registration};
pub use definition::ToolDefinition;
pub use manifest::{FORMAT_VERSION, MANIFEST_FILE, Manifest, ManifestError, ManifestWidget};
pub use schema::Schemas;
pub use widget::{Permission, Widget};

/// A JSON object.
pub type JsonObject = serde_json::Map<String, serde_json::Value>;

/// The fields of a `json!({ ... })`, less those that are null.
fn object(value: serde_json::Value) -> JsonObject {
    let serde_json::Value::Object(mut fields) = value else { return JsonObject::new() };
    fields.retain(|_, value| !value.is_null());
    fields
}
