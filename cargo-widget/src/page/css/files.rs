//! The local files that a stylesheet names: other stylesheets, and pictures.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::percent_decode_str;

/// Hosts drop a page of much less. Files that each import the next twice would otherwise never end.
const MAX_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Files {
    /// Each that was asked for, even if it could not be read.
    pub asked_for: Vec<PathBuf>,
    /// A local stylesheet has taken the place of its `@import`.
    pub has_imported: bool,
    /// The stylesheets that are being read, outermost first.
    open: Vec<PathBuf>,
    bytes: usize,
}

pub fn is_local(url: &str) -> bool {
    let url = url.to_ascii_lowercase();
    !["data:", "https:", "http:", "#"].iter().any(|start| url.starts_with(start))
}

/// The MIME type of a file whose name is a picture's.
pub fn picture_type(path: &Path) -> Option<&'static str> {
    mime_guess::from_path(path).first_raw().filter(|it| it.starts_with("image/"))
}

impl Files {
    /// Gives a stylesheet's text to `parse`. Meanwhile, addresses are relative to that stylesheet.
    pub fn with_sheet<T>(
        &mut self,
        path: &Path,
        parse: impl FnOnce(&str, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let text = String::from_utf8(self.read(path)?).context("it must be a UTF-8 file")?;
        let path = path.canonicalize()?;
        ensure!(!self.open.contains(&path), "it imports itself");
        self.open.push(path);
        let parsed = parse(&text, self);
        self.open.pop();
        parsed
    }

    /// The file that a local address names.
    pub fn path_of(&self, url: &str) -> Result<PathBuf> {
        let path = percent_decode_str(url.split(['?', '#']).next().unwrap_or(url)).decode_utf8()?;
        ensure!(!path.starts_with('/'), "give a path that starts from this stylesheet's folder");
        let folder = self.open.last().and_then(|sheet| sheet.parent());
        Ok(folder.context("this stylesheet is in no folder")?.join(&*path))
    }

    /// A local picture, as a `data:` URL.
    pub fn picture(&mut self, url: &str) -> Result<String> {
        let path = self.path_of(url)?;
        let kind = picture_type(&path).context(
            "only pictures can go inside a page, because hosts block fonts there. \
             Serve it from a declared `resource_domain`",
        )?;
        let fragment = url.find('#').map_or("", |at| &url[at..]);
        Ok(format!("data:{kind};base64,{}{fragment}", BASE64_STANDARD.encode(self.read(&path)?)))
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.asked_for.push(path.into());
        let bytes = fs::read(path)?;
        // An empty file counts too.
        self.bytes += bytes.len().max(1000);
        ensure!(self.bytes <= MAX_BYTES, "the styles and their pictures come to over 8 MiB");
        Ok(bytes)
    }
}
