//! Where this program came from, and so where the crates that match it are.

use std::{
    fs,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use anyhow::{Result, bail};
use reqwest::Url;
use toml::{Table, Value};

use crate::process::SELF;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Each crate, with its folder in the repository.
const CRATES: [(&str, &str); 7] = [
    ("widget-core", "widget-core"),
    ("widget-host", "widget-host"),
    ("widget-macros", "widget-macros"),
    ("widget-preview", "widget-preview"),
    ("widget-protocol", "widget-protocol"),
    ("widget-server", "server"),
    ("widget-ui", "widget-ui"),
];

#[derive(Debug, PartialEq)]
pub enum Source {
    Git {
        url: String,
        revision: String,
    },
    /// A working copy of the repository.
    Checkout(PathBuf),
    /// A folder in which the results of `cargo package` are unpacked side by side.
    Packages(PathBuf),
    Registry,
}

/// Changes whenever this program does.
pub fn identity() -> Result<String> {
    let file = fs::metadata(&*SELF)?;
    Ok(format!(
        "{VERSION}-{:x}-{:x}",
        file.len(),
        file.modified()?.duration_since(UNIX_EPOCH)?.as_nanos()
    ))
}

impl Source {
    pub fn of_this_program() -> Result<Self> {
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new(""));
        Ok(match installed_from().as_deref().and_then(Self::parse) {
            Some(source) => source,
            None if built_in.join("widget-core").is_dir() => Self::Checkout(built_in.into()),
            None if built_in.join(format!("widget-core-{VERSION}")).is_dir() => {
                Self::Packages(built_in.into())
            }
            None => bail!(
                "this program was built in {}, which has gone. Install it again",
                built_in.display()
            ),
        })
    }

    /// Reads a source id of cargo's, unless it is a path.
    fn parse(id: &str) -> Option<Self> {
        let Some(git) = id.strip_prefix("git+") else {
            return (!id.starts_with("path+")).then_some(Self::Registry);
        };
        let mut url = Url::parse(git).ok()?;
        let revision = url.fragment()?.into();
        url.set_fragment(None);
        url.set_query(None);
        // A new app's Cargo.toml gets committed, so it must not hold a token.
        if url.scheme().starts_with("http") {
            _ = (url.set_username(""), url.set_password(None));
        }
        Some(Self::Git { url: url.into(), revision })
    }

    /// Fills in each `name = "*"` of one of our crates in a manifest.
    pub fn fill(&self, manifest: &str) -> String {
        let quoted = |text: &str| Value::from(text).to_string();
        let path = |path: PathBuf| format!("{{ path = {} }}", quoted(&path.to_string_lossy()));
        let (mut manifest, mut patches) = (manifest.to_owned(), String::new());
        for (name, folder) in CRATES {
            let dependency = match self {
                Self::Git { url, revision } => {
                    format!("{{ git = {}, rev = {} }}", quoted(url), quoted(revision))
                }
                Self::Checkout(root) => path(root.join(folder)),
                Self::Packages(_) | Self::Registry => quoted(VERSION),
            };
            // The preview is not among an app's crates, and cargo warns of a patch that is not used.
            let is_used = manifest.contains(&format!("\n{name} = "))
                || !["widget-preview", "widget-server"].contains(&name);
            if let (Self::Packages(root), true) = (self, is_used) {
                patches += &format!("{name} = {}\n", path(root.join(format!("{name}-{VERSION}"))));
            }
            manifest =
                manifest.replace(&format!("\n{name} = \"*\""), &format!("\n{name} = {dependency}"));
        }
        if patches.is_empty() {
            manifest
        } else {
            format!("{manifest}\n[patch.crates-io]\n{patches}")
        }
    }
}

/// `cargo install` records each program's source in the folder above it.
fn installed_from() -> Option<String> {
    let record = SELF.parent()?.with_file_name(".crates.toml");
    let record: Table = fs::read_to_string(record).ok()?.parse().ok()?;
    let ours = format!("cargo-widget {VERSION} (");
    record
        .get("v1")?
        .as_table()?
        .keys()
        .find_map(|key| Some(key.strip_prefix(&ours)?.strip_suffix(')')?.into()))
}

#[cfg(test)]
mod tests {
    use super::Source;

    #[test]
    fn a_git_source_keeps_its_revision_and_loses_its_token() {
        let source =
            Source::parse("git+https://me:secret@example.com/a/b?branch=next#0123abc").unwrap();
        let filled = source.fill("[dependencies]\nwidget-core = \"*\"\n");
        assert_eq!(
            filled,
            "[dependencies]\nwidget-core = { git = \"https://example.com/a/b\", rev = \"0123abc\" }\n"
        );
    }
}
