//! The preview page, which our own bundler builds on first use.

use std::fs;

use anyhow::{Context, Result};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{
    bundle::{Bundler, Mode},
    page::{self, Head},
    process::status,
    source::Source,
    toolchain::cache,
    workspace::{WidgetBin, Workspace},
};

const NAME: &str = "widget-preview";

/// A crate that does nothing but start the preview, for where its source is not at hand.
const MANIFEST: &str = "[package]\nname = \"preview\"\nedition = \"2024\"\n\n[dependencies]\nwidget-preview = \"*\"\n\n[workspace]\n";

pub fn html() -> Result<String> {
    cached_or_built().context("building the preview page")
}

fn cached_or_built() -> Result<String> {
    let source = Source::of_this_program()?;
    if let Source::Checkout(root) = &source {
        // It may have been edited, and cargo knows.
        return build(&Workspace::load(Some(root.join("Cargo.toml")))?, NAME);
    }
    let manifest = source.fill(MANIFEST);
    let folder = cache("preview")?.join(hex::encode(&Sha256::digest(&manifest)[..8]));
    let file = folder.join("preview.html");
    if let Ok(html) = fs::read_to_string(&file) {
        return Ok(html);
    }
    status("Building", format!("the preview page, once, in {}", folder.display()));
    fs::create_dir_all(folder.join("src"))?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::write(folder.join("src/main.rs"), "fn main() {\n    widget_preview::start();\n}\n")?;
    let html = build(&Workspace::load(Some(folder.join("Cargo.toml")))?, "preview")?;
    let staged = tempfile::NamedTempFile::new_in(&folder)?;
    fs::write(&staged, &html)?;
    staged.persist(file)?;
    _ = fs::remove_dir_all(folder.join("target"));
    Ok(html)
}

fn build(workspace: &Workspace, name: &str) -> Result<String> {
    let (bundler, bin) = (Bundler::new(workspace)?, WidgetBin::of(workspace.package(name)?, name)?);
    let scripts = bundler.scripts(&bin, &bundler.compile(&bin, Mode::WasmOnly)?, Mode::WasmOnly)?;
    page::assemble(
        &Head { name: "Widget preview".into(), language: "en".into(), config: json!({}) },
        "",
        &scripts,
    )
}
