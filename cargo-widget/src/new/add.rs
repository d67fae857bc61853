//! `cargo widget add`.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use heck::{ToSnakeCase, ToUpperCamelCase};

use super::{CARGO_FOLDERS, ensure_plain, filled, write};
use crate::{
    process::status,
    workspace::{Workspace, binary},
};

#[derive(clap::Args)]
pub struct Options {
    /// The widget's name
    name: String,
    /// The app to add it to, if the workspace's root is not one
    #[arg(long, short, value_name = "NAME")]
    package: Option<String>,
}

const WIDGET: [(&str, &str); 3] = template!("added": "main.rs", "view.rs", "view/tests.rs");
const TOOL: &str = include_str!("../../templates/added/tool.rs.in");
const HANDLER: &str = include_str!("../../templates/added/handler.rs.in");

/// The call that ends a server's set-up.
const RUN: &str = ".run()";

pub fn run(workspace: &Workspace, Options { name, package }: &Options) -> Result<()> {
    ensure_plain(name, "a widget")?;
    let package = match package {
        Some(name) => workspace.package(name)?,
        None => workspace.metadata.root_package().context("name the app with --package")?,
    };
    let source = package.manifest_path.with_file_name("src").into_std_path_buf();
    let (folder, tools) = (source.join("bin").join(name), source.join("tools.rs"));
    let library = library_of(package)?;
    let contract = fs::read_to_string(&tools)
        .with_context(|| format!("reading {}, where the new tool goes", tools.display()))?;

    let (camel, handler) = (name.to_upper_camel_case(), format!("show_{}", name.to_snake_case()));
    ensure!(
        !CARGO_FOLDERS.contains(&&**name),
        "cargo has a use for the name `{name}`. Choose another"
    );
    let packages = workspace.metadata.workspace_packages();
    ensure!(
        !folder.exists() && packages.iter().all(|it| binary(it, name).is_none()),
        "there is a binary `{name}` already. Choose another name"
    );
    for taken in [format!("Show{camel}"), format!("{camel}Data")] {
        ensure!(
            !contract.split(|c: char| !c.is_alphanumeric()).any(|word| word == taken),
            "{} has a `{taken}` already. Choose another name",
            tools.display()
        );
    }

    let words = [
        ("{{name}}", &**name),
        ("{{Name}}", &camel),
        ("{{library}}", library),
        ("{{handler}}", &handler),
    ];
    // The view comes last, so that a running `dev` finds all that it needs.
    edit(&tools, contract + &filled(TOOL, &words))?;
    let is_served =
        serve(&source, &filled(HANDLER, &words), &format!("{library}::handlers::{handler}"))?;
    write(&folder, &WIDGET.map(|(path, text)| (path, filled(text, &words))))?;
    status("Created", folder.display());
    if !is_served {
        eprintln!("\nNext, have your server serve the tool `{handler}`.");
    }
    Ok(())
}

fn library_of(package: &Package) -> Result<&str> {
    let library = package.targets.iter().find(|it| it.is_lib());
    Ok(&library.with_context(|| format!("`{}` has no library to hold tools", package.name))?.name)
}

/// Adds a handler and registers it, if the app is still laid out as `new` wrote it. Gives whether it is.
fn serve(source: &Path, handler: &str, path: &str) -> Result<bool> {
    let (handlers, main) = (source.join("handlers.rs"), source.join("main.rs"));
    let (Ok(others), Ok(set_up)) = (fs::read_to_string(&handlers), fs::read_to_string(&main))
    else {
        return Ok(false);
    };
    if set_up.matches(RUN).count() != 1 || !set_up.contains("::handlers::") {
        return Ok(false);
    }
    edit(&handlers, others + handler)?;
    edit(&main, set_up.replace(RUN, &format!(".tool({path})\n        {RUN}")))?;
    Ok(true)
}

fn edit(file: &Path, text: String) -> Result<()> {
    fs::write(file, text).with_context(|| format!("writing {}", file.display()))?;
    status("Changed", file.display());
    Ok(())
}
