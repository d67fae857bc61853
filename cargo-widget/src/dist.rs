//! Reads `dist/`, and writes it, touching only the files that are ours.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use widget_protocol::{MANIFEST_FILE, Manifest, ManifestWidget};

use crate::process::status;

#[derive(Clone)]
pub struct Page {
    pub entry: ManifestWidget,
    /// `None` if the file is missing.
    pub html: Option<String>,
}

pub fn read(folder: &Path) -> Result<Vec<Page>> {
    let file = folder.join(MANIFEST_FILE);
    let text = fs::read_to_string(&file).with_context(|| {
        format!("cannot read {}. Run `cargo widget build` first", file.display())
    })?;
    let entries =
        Manifest::parse(&text).with_context(|| format!("reading {}", file.display()))?.widgets;
    Ok(entries
        .into_iter()
        .map(|entry| Page { html: fs::read_to_string(folder.join(&entry.file)).ok(), entry })
        .collect())
}

/// `pages` are in the manifest's order.
pub fn write(folder: &Path, manifest: &Manifest, pages: &[&str]) -> Result<()> {
    fs::create_dir_all(folder)?;
    let previous =
        match fs::read_to_string(folder.join(MANIFEST_FILE)) {
            Ok(text) => Manifest::parse(&text)
                .context(
                    "will not replace its manifest.json. Move that, or choose a folder with --out",
                )?
                .widgets,
            Err(_) => Vec::new(),
        };

    // All is on disk before anything is replaced, so a full disk leaves the last build whole.
    let staging = tempfile::tempdir_in(folder)?;
    let manifest_text = serde_json::to_string_pretty(manifest)? + "\n";
    let names = manifest.widgets.iter().map(|entry| entry.file.as_str()).chain([MANIFEST_FILE]);
    for (name, text) in names.clone().zip(pages.iter().chain([&manifest_text.as_str()])) {
        fs::write(staging.path().join(name), text)?;
    }
    for name in names.clone() {
        fs::rename(staging.path().join(name), folder.join(name))?;
    }

    for old in previous.iter().filter(|old| names.clone().all(|name| name != old.file)) {
        if let Some(name) = Path::new(&old.file).file_name() {
            status("Removing", format!("{}, which is not in this build", name.display()));
            _ = fs::remove_file(folder.join(name));
        }
    }
    Ok(())
}
