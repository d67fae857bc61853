//! Finds the widgets of a Cargo workspace.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use serde::Deserialize;

use crate::process::output;

pub struct Workspace {
    pub metadata: Metadata,
}

/// A binary that becomes a page.
#[derive(Clone)]
pub struct WidgetBin {
    pub name: String,
    pub package: String,
    pub version: String,
    /// The file that holds its `main`.
    pub source: PathBuf,
}

/// `[package.metadata.widget]`, for widgets whose `main` is written by hand.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PackageSettings {
    bins: Vec<String>,
}

/// The cargo that started us.
fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

impl Workspace {
    pub fn load(manifest_path: Option<PathBuf>) -> Result<Self> {
        let mut command = MetadataCommand::new();
        if let Some(path) = manifest_path {
            command.manifest_path(path);
        }
        Ok(Self { metadata: command.verbose(true).exec().ok().context("cannot read the workspace: see what cargo said above. To start an app, run `cargo widget new my-app`")? })
    }

    /// The same workspace, as its files now describe it.
    pub fn reload(&self) -> Result<Self> {
        Self::load(Some(self.root().join("Cargo.toml")))
    }

    /// Where it is, without resolving its dependencies.
    pub fn find_root(manifest_path: Option<&Path>) -> Result<PathBuf> {
        let mut locate = cargo();
        locate.args(["locate-project", "--workspace", "--message-format=plain"]);
        if let Some(path) = manifest_path {
            locate.arg("--manifest-path").arg(path);
        }
        Ok(Path::new(output(&mut locate)?.trim_end()).with_file_name(""))
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// A debug build of one binary for this machine.
    ///
    /// The default members are selected too, so that dependencies get the features that plain
    /// `cargo build` gives them, and are compiled once for the server and all the widgets.
    pub fn native_build(&self, package: &str, bin: &str) -> Command {
        let mut others = self.metadata.workspace_default_packages();
        others.retain(|other| binary(other, bin).is_none());
        let mut cargo = self.cargo();
        cargo.args(["build", "--bin", bin, "--package", package]);
        cargo.args(others.iter().map(|other| format!("--package={}", other.id)));
        cargo
    }

    pub fn cargo(&self) -> Command {
        let mut cargo = cargo();
        cargo.current_dir(self.root());
        cargo
    }

    /// The package whose binary of the same name is the server.
    pub fn server(&self) -> Result<&str> {
        self.metadata.workspace_metadata["widget"]["server"].as_str().context(
            "name the server's package in Cargo.toml:\n\n[workspace.metadata.widget]\nserver = \"my-app\"",
        )
    }

    /// The URL of a server that is not in this workspace, if it names one.
    pub fn server_url(&self) -> Option<&str> {
        self.metadata.workspace_metadata["widget"]["url"].as_str()
    }

    /// The widgets of the named packages, or of the default members if none is named.
    pub fn widgets(&self, packages: &[String]) -> Result<Vec<WidgetBin>> {
        let packages = match packages {
            [] => self.metadata.workspace_default_packages(),
            named => named.iter().map(|name| self.package(name)).collect::<Result<_>>()?,
        };
        let mut widgets: Vec<WidgetBin> = Vec::new();
        for package in packages {
            let declared = declared_widgets(package);
            for widget in declared.with_context(|| format!("reading {}", package.manifest_path))? {
                if let Some(twin) = widgets.iter().find(|other| other.name == widget.name) {
                    let WidgetBin { name, package, .. } = widget;
                    bail!("{} and {package} both have a widget `{name}`: rename one", twin.package);
                }
                widgets.push(widget);
            }
        }
        ensure!(!widgets.is_empty(), "found no widgets. Make one with `cargo widget add NAME`");
        widgets.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(widgets)
    }

    pub fn package(&self, name: &str) -> Result<&Package> {
        let package = self.metadata.workspace_packages().into_iter().find(|it| *it.name == name);
        package.with_context(|| format!("the workspace has no package `{name}`"))
    }
}

/// The binaries whose `main.rs` has `#[widget]`, and those that the package lists.
fn declared_widgets(package: &Package) -> Result<Vec<WidgetBin>> {
    let settings = package.metadata.get("widget").map(PackageSettings::deserialize).transpose();
    let listed = settings.context("[package.metadata.widget]")?.into_iter().flat_map(|it| it.bins);
    let marked = package.targets.iter().filter(|it| it.is_bin() && has_widget_attribute(it));
    let names: BTreeSet<String> = listed.chain(marked.map(|it| it.name.clone())).collect();
    names.iter().map(|name| WidgetBin::of(package, name)).collect()
}

pub fn binary<'a>(package: &'a Package, name: &str) -> Option<&'a Target> {
    package.targets.iter().find(|target| target.is_bin() && target.name == name)
}

fn has_widget_attribute(bin: &Target) -> bool {
    let source = fs::read_to_string(&bin.src_path).unwrap_or_default();
    source.trim_start_matches('\u{feff}').lines().any(|line| {
        ["#[widget(", "#[widget_protocol::widget("]
            .iter()
            .any(|it| line.trim_start().starts_with(it))
    })
}

impl WidgetBin {
    pub fn of(package: &Package, name: &str) -> Result<Self> {
        let target = binary(package, name);
        let target = target.with_context(|| {
            format!(
                "there is no binary `{name}`: add src/bin/{name}/main.rs, or take it off `bins`"
            )
        })?;
        ensure!(
            name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)),
            "`{name}` becomes part of a URI: use only ASCII letters, digits, `-` and `_`"
        );
        Ok(Self {
            name: name.into(),
            package: package.name.to_string(),
            version: package.version.to_string(),
            source: target.src_path.clone().into(),
        })
    }

    /// Its stylesheet, made compact.
    pub fn css(&self) -> Result<String> {
        let stylesheet = self.stylesheet();
        crate::page::css::read(&stylesheet)
            .with_context(|| format!("reading the styles in {}", stylesheet.display()))
    }

    /// `style.css` beside a `main.rs`, or `name.css` beside a `name.rs`.
    pub fn stylesheet(&self) -> PathBuf {
        match self.source.ends_with("main.rs") {
            true => self.source.with_file_name("style.css"),
            false => self.source.with_extension("css"),
        }
    }
}
