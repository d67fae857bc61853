//! Files as tool input.

use crate::data;

/// A file from the conversation.
//
// The line above is what the model reads. As the type of a top-level field of a tool's input, or of
// its items, this marks the field as a file parameter. ChatGPT wants exactly this schema.
#[data]
#[allow(missing_docs, reason = "doc comments would go into every schema")]
pub struct FileParam {
    pub download_url: String,
    pub file_id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub mime_type: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub file_name: Option<String>,
}
