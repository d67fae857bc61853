//! The built pages, read once at start.

use std::path::Path;

use widget_protocol::{MANIFEST_FILE, Manifest, ManifestWidget};

use crate::StartError;

pub(crate) struct Page {
    pub entry: ManifestWidget,
    pub html: String,
}

impl Page {
    /// Hosts cache a tool's URI across deploys, so any hash of this widget names it.
    pub fn answers_to(&self, uri: &str) -> bool {
        let parts = uri.strip_prefix("ui://").and_then(|rest| rest.split_once('/'));
        parts.is_some_and(|(name, file)| name == self.entry.name && file.ends_with(".html"))
    }
}

/// The names and texts of the files that `cargo widget build --server` put in.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// Reads the pages that are `wanted`: from `folder`, or else the binary, or else `dist/`.
pub(crate) fn load(
    folder: Option<&Path>,
    wanted: impl Fn(&ManifestWidget) -> bool,
) -> Result<Vec<Page>, StartError> {
    let dist = folder.unwrap_or(Path::new("dist"));
    let unreadable =
        |file: &str, reason: String| StartError::UnreadableDist { path: dist.join(file), reason };
    let read = |file: &str| {
        if let (None, Some((_, text))) = (folder, EMBEDDED.iter().find(|(name, _)| *name == file)) {
            return Ok(text.to_string());
        }
        std::fs::read_to_string(dist.join(file))
            .map_err(|error| unreadable(file, error.to_string()))
    };
    let manifest = Manifest::parse(&read(MANIFEST_FILE)?)
        .map_err(|error| unreadable(MANIFEST_FILE, error.to_string()))?;
    let entries = manifest.widgets.into_iter().filter(wanted);
    entries.map(|entry| Ok(Page { html: read(&entry.file)?, entry })).collect()
}
