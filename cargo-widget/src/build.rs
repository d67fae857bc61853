//! `cargo widget build`.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde_json::json;
use sha2::{Digest, Sha256};
use widget_protocol::{FORMAT_VERSION, Manifest, Widget};

use crate::{
    bundle::{Bundler, Mode},
    dist,
    page::{self, Head},
    process::{cargo_build, output, status},
    workspace::{WidgetBin, Workspace},
};

#[derive(Default, clap::Args)]
pub struct Options {
    /// Build this package's widgets, and not those of the workspace's default members
    #[arg(long, short, value_name = "NAME")]
    pub package: Vec<String>,
    /// Where to write [default: dist, in the workspace's root]
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Leave out the JavaScript engine. Hosts that forbid WebAssembly then show only text
    #[arg(long)]
    pub wasm_only: bool,
    /// Also build the server, as one binary with the pages inside
    #[arg(long)]
    server: bool,
}

impl Options {
    pub fn of(packages: &[String]) -> Self {
        Self { package: packages.into(), ..Self::default() }
    }

    pub fn folder(&self, workspace: &Workspace) -> Result<PathBuf> {
        Ok(std::path::absolute(self.out.clone().unwrap_or_else(|| workspace.root().join("dist")))?)
    }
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
    let mode = if options.wasm_only { Mode::WasmOnly } else { Mode::Both };

    // While cargo compiles one widget, other cores pack those before it.
    let compile = |bin| {
        let WidgetBin { source, .. }: &WidgetBin = bin;
        let failed = || format!("reading the declaration in {}", source.display());
        let (css, declared) =
            (WidgetBin::css(bin)?, run_natively(workspace, bin).with_context(failed)?);
        let wasm = bundler.compile(bin, mode)?;
        let declaration = complete(declared, bin, &wasm, &widgets).with_context(failed)?;
        Ok((bin, css, declaration, wasm))
    };
    let pack = |compiled: Result<(&WidgetBin, String, Widget, Vec<u8>)>| {
        let (bin, css, declaration, wasm) = compiled?;
        let html =
            page::assemble(&head(bin, &declaration), &css, &bundler.scripts(bin, &wasm, mode)?)?;
        Ok(Built { name: bin.name.clone(), declaration, html })
    };
    let until_failure = |has_failed: &mut bool, bin| {
        (!*has_failed).then(|| compile(bin).inspect_err(|_| *has_failed = true))
    };
    let mut built: Vec<Built> =
        widgets.iter().scan(false, until_failure).par_bridge().map(pack).collect::<Result<_>>()?;
    built.sort_by(|a, b| a.name.cmp(&b.name));

    let uri_of = |name: &str| {
        let html = built.iter().find(|it| it.name == name).map(|it| it.html.as_str());
        format!("ui://{name}/{}.html", hash(html.unwrap_or_default()))
    };
    let entries = built.iter().map(|it| it.declaration.manifest_entry(&it.name, uri_of));
    let manifest = Manifest { format_version: FORMAT_VERSION, widgets: entries.collect() };

    let out = options.folder(workspace)?;
    let pages: Vec<&str> = built.iter().map(|it| it.html.as_str()).collect();
    dist::write(&out, &manifest, &pages).with_context(|| format!("writing {}", out.display()))?;
    for (entry, html) in manifest.widgets.iter().zip(pages) {
        let path = out.join(&entry.file);
        let path = path.strip_prefix(workspace.root()).unwrap_or(&path);
        status("Wrote", format!("{}, {} bytes, as {}", path.display(), html.len(), entry.uri));
    }

    if options.server {
        build_server(workspace, &out).context("building the server")?;
    }
    Ok(out)
}

fn build_server(workspace: &Workspace, dist: &Path) -> Result<()> {
    let package = workspace.server()?;
    status("Building", format!("{package} with the pages inside"));
    let mut cargo = workspace.cargo();
    cargo.args(["build", "--release", "--package", package, "--bin", package]);
    let built = cargo_build(cargo.env("WIDGET_EMBED_DIST", dist))?;
    let path = dist.join(built.file_name().unwrap_or_default());
    // A server that is running from there keeps its old file.
    let staged = tempfile::NamedTempFile::new_in(dist)?.into_temp_path();
    let bytes = std::fs::copy(built, &staged)?;
    staged.persist(&path)?;
    status("Wrote", format!("{}, {bytes} bytes", path.display()));
    Ok(())
}

fn head(bin: &WidgetBin, declaration: &Widget) -> Head {
    let mut config = declaration.page_config(&bin.name, &bin.version);
    // Hosts cache a resource's metadata by its URI too, so a change must reach the hash.
    config["meta"] = hash(&json!(declaration.resource_meta()).to_string()).into();
    Head { name: bin.name.clone(), language: declaration.page_language(), config }
}

/// Natively, a widget's binary prints its declaration.
fn run_natively(workspace: &Workspace, bin: &WidgetBin) -> Result<Widget> {
    status("Declaring", &bin.name);
    let program = cargo_build(&mut workspace.native_build(&bin.package, &bin.name))?;
    let printed = output(Command::new(program).stdin(Stdio::null()))?;
    serde_json::from_str(&printed).ok().context(
        "put `#[widget(...)]` on the view's module. A `main` that is written by hand must natively \
         call `widget_protocol::Widget::new(...).export()`, and no more",
    )
}

/// Adds the tools that the compiled view shows it to have, and checks them all.
fn complete(
    mut declaration: Widget,
    bin: &WidgetBin,
    wasm: &[u8],
    all: &[WidgetBin],
) -> Result<Widget> {
    declaration.find_tools(&bin.name, wasm)?;
    for name in declaration.named_widgets() {
        ensure!(
            all.iter().any(|bin| bin.name == name),
            "a tool has `widget = \"{name}\"`, and no such widget is being built. \
             Correct the name, or build that widget's package too"
        );
    }
    if let Some(place) = declaration.number_keyed_map() {
        bail!("`{place}` is a map with integer keys, which a view cannot decode. Key it by String");
    }
    Ok(declaration)
}

fn hash(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}
