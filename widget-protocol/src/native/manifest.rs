//! `dist/manifest.json`: all that a server needs to register the built widgets.

use serde::{Deserialize, Serialize};

use super::{JsonObject, ToolDefinition};

/// The manifest format that this release writes.
pub const FORMAT_VERSION: u32 = 1;

/// The manifest's name within `dist/`.
pub const MANIFEST_FILE: &str = "manifest.json";

/// The index of a `dist/` folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    /// See [`FORMAT_VERSION`].
    pub format_version: u32,
    /// One entry per page.
    pub widgets: Vec<ManifestWidget>,
}

/// One built page and its tools.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ManifestWidget {
    /// The widget's name, which is its binary's.
    pub name: String,
    /// The page, relative to the manifest.
    pub file: String,
    /// `ui://<name>/<content hash>.html`.
    pub uri: String,
    /// The resource's MIME type.
    pub mime_type: String,
    /// What the user sees, for the model.
    pub description: String,
    /// The `_meta` of the resource's list entry and of its `resources/read` item.
    #[serde(rename = "_meta")]
    pub meta: JsonObject,
    /// Entries for `tools/list`.
    pub tools: Vec<ToolDefinition>,
}

/// Why a manifest cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ManifestError {
    /// It is not JSON, or not a manifest.
    #[error("it is not a widget manifest: {0}")]
    Malformed(#[from] serde_json::Error),
    /// A later release wrote it.
    #[error("it has format {0}, and this release reads format {FORMAT_VERSION}")]
    Newer(u32),
}

impl Manifest {
    /// Reads a manifest's text.
    pub fn parse(text: &str) -> Result<Self, ManifestError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Header {
            format_version: u32,
        }
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str::<Header>(text)?.format_version {
            ..=FORMAT_VERSION => Ok(serde_json::from_str(text)?),
            newer => Err(ManifestError::Newer(newer)),
        }
    }
}
