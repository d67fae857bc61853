//! `cargo widget build`.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use sha2::{Digest, Sha256};
use widget_protocol::{FORMAT_VERSION, Manifest, Widget};

use crate::{
    bundle::{Bundler, Engines},
    dist,
    process::{cargo_build, output, status},
    workspace::{WidgetBin, Workspace},
};

#[derive(clap::Args)]
pub struct Options {
    /// Build this package's widgets, and not those of the workspace's default members
    #[arg(long, short, value_name = "NAME")]
    package: Vec<String>,
    /// Where to write [default: dist, in the workspace's root]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Leave out the JavaScript engine. Hosts that forbid WebAssembly then show only text
    #[arg(long)]
    wasm_only: bool,
    /// Also build the server, as one binary with the pages inside
    #[arg(long)]
    server: bool,
}

struct Built {
    name: String,
    declaration: Widget,
    html: String,
}

/// Returns the folder that it wrote. Nothing is written until every page is built.
pub fn run(workspace: &Workspace, options: &Options) -> Result<PathBuf> {
    let widgets = workspace.widgets(&options.package)?;
    let bundler = Bundler::new(workspace)?;
    let engines = if options.wasm_only { Engines::WasmOnly } else { Engines::Both };

    let mut built = Vec::new();
    for bin in &widgets {
        let declaration = declaration(workspace, bin, &widgets)
            .with_context(|| format!("reading the declaration in {}", bin.source.display()))?;
        let mut config = declaration.page_config(&bin.name, &bin.version);
        // Hosts cache a resource's metadata by its URI too, so a change must reach the hash.
        config["meta"] = hash(&json!(declaration.resource_meta()).to_string()).into();
        let html = bundler.page(bin, &config, engines)?;
        built.push(Built { name: bin.name.clone(), declaration, html });
    }

    let uri_of = |name: &str| {
        let html = built.iter().find(|it| it.name == name).map(|it| it.html.as_str());
        format!("ui://{name}/{}.html", hash(html.unwrap_or_default()))
    };
    let entries = built.iter().map(|it| it.declaration.manifest_entry(&it.name, uri_of));
    let manifest = Manifest { format_version: FORMAT_VERSION, widgets: entries.collect() };

    let out = options.out.clone().unwrap_or_else(|| workspace.root().join("dist"));
    let pages: Vec<&str> = built.iter().map(|it| it.html.as_str()).collect();
    dist::write(&out, &manifest, &pages).with_context(|| format!("writing {}", out.display()))?;
    for (entry, html) in manifest.widgets.iter().zip(pages) {
        let path = out.join(&entry.file);
        let path = path.strip_prefix(workspace.root()).unwrap_or(&path);
        status("Wrote", format!("{}, {} bytes, as {}", path.display(), html.len(), entry.uri));
    }
    let out = std::path::absolute(out)?;
    if options.server {
        build_server(workspace, &out).context("building the server")?;
    }
    Ok(out)
}

fn build_server(workspace: &Workspace, dist: &Path) -> Result<()> {
    let package = workspace.server()?;
    status("Building", format!("{package} with the pages inside"));
    let mut cargo = workspace.native_build(package);
    let built =
        cargo_build(cargo.args(["--release", "--bin", package]).env("WIDGET_EMBED_DIST", dist))?;
    let path = dist.join(built.file_name().unwrap_or_default());
    // A server that is running from there keeps its old file.
    let staged = tempfile::NamedTempFile::new_in(dist)?.into_temp_path();
    let bytes = std::fs::copy(built, &staged)?;
    staged.persist(&path)?;
    status("Wrote", format!("{}, {bytes} bytes", path.display()));
    Ok(())
}

/// Runs the widget's binary natively, where it prints its declaration.
fn declaration(workspace: &Workspace, bin: &WidgetBin, all: &[WidgetBin]) -> Result<Widget> {
    status("Declaring", &bin.name);
    let program = cargo_build(workspace.native_build(&bin.package).args(["--bin", &bin.name]))?;
    let printed = output(Command::new(program).stdin(Stdio::null()))?;
    let Ok(declaration) = serde_json::from_str::<Widget>(&printed) else {
        bail!(
            "natively, `main` must call `widget_protocol::Widget::new(...).export()`, and no more"
        );
    };
    for name in declaration.named_widgets() {
        ensure!(
            all.iter().any(|bin| bin.name == name),
            "a tool has `widget = \"{name}\"`, and no such widget is being built. \
             Correct the name, or add it to `bins` under [package.metadata.widget]"
        );
    }
    if let Some(place) = declaration.number_keyed_map() {
        bail!("`{place}` is a map with integer keys, which a view cannot decode. Key it by String");
    }
    Ok(declaration)
}

fn hash(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))[..16].into()
}
