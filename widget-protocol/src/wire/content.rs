//! MCP's content blocks and resources.

use serde::{Deserialize, Serialize};

/// A part of a message, of the model's context, or of a download.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "the fields are those of MCP's `ContentBlock`")]
pub enum Content {
    /// Plain text.
    Text { text: String },
    /// A picture, in base64.
    Image { data: String, mime_type: String },
    /// A sound, in base64.
    Audio { data: String, mime_type: String },
    /// A resource that the host can fetch.
    ResourceLink { uri: String, name: String },
    /// A resource, whole.
    Resource { resource: ResourceContents },
}

impl Content {
    /// Plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into() }
    }
}

/// What a resource holds: `text`, or a `blob` in base64.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the fields are those of MCP's `ResourceContents`")]
pub struct ResourceContents {
    pub uri: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mime_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blob: Option<String>,
}
