//! `cargo widget new`.

/// Each file's path and text. A folder with a Cargo.toml would be left out of our own package, hence `.in`.
macro_rules! template {
    ($folder:literal: $($path:literal),+) => {
        [$(($path, include_str!(concat!("../../templates/", $folder, "/", $path, ".in")))),+]
    };
}

pub mod add;
mod contract;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use crate::{
    preview::Remote,
    process::{RUNTIME, status},
    source::Source,
};

#[derive(clap::Args)]
pub struct Options {
    /// The folder to make. Its name is the app's
    folder: PathBuf,
    /// Make a widget alone, with a contract from this MCP server's tools
    #[arg(long, value_name = "URL")]
    from: Option<String>,
    /// With --from, the tool whose result the widget shows [default: the first with an output schema]
    #[arg(long, value_name = "NAME", requires = "from")]
    tool: Option<String>,
}

/// `cargo package` also leaves out a file whose name starts with a dot.
const SHARED: [(&str, &str); 3] = [
    (".gitignore", include_str!("../../templates/shared/gitignore.in")),
    template!("shared": "AGENTS.md")[0],
    template!("shared": "src/bin/widget/style.css")[0],
];
const APP: [(&str, &str); 10] = template!("app": "Cargo.toml", "README.md", "cases/dinner.json", "src/lib.rs", "src/main.rs", "src/tools.rs",
    "src/handlers.rs", "src/bin/widget/main.rs", "src/bin/widget/view.rs", "src/bin/widget/view/tests.rs");
const WIDGET: [(&str, &str); 6] = template!("widget": "Cargo.toml", "README.md", "src/lib.rs", "src/bin/widget/main.rs", "src/bin/widget/view.rs", "src/bin/widget/view/tests.rs");

/// Cargo keeps these beside its binaries.
const CARGO_FOLDERS: [&str; 4] = ["build", "deps", "examples", "incremental"];

/// Rust or the app's own dependencies have a use for these.
const TAKEN: &str = "alloc core leptos proc_macro serde serde_json std test tokio \
    wasm_bindgen_test widget widget_core widget_host widget_macros widget_protocol widget_server widget_ui";

pub fn run(Options { folder, from, tool }: &Options) -> Result<()> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let library = name.replace('-', "_");
    ensure_plain(&name, "a crate")?;
    ensure!(
        !TAKEN.split(' ').chain(CARGO_FOLDERS).any(|it| it == library)
            && !contract::is_keyword(&library),
        "`{name}` is taken by Rust or a dependency. Try `{name}-app`"
    );
    ensure!(
        folder.symlink_metadata().is_err(),
        "{} already exists. Choose another name, or move it",
        folder.display()
    );

    let mut words = vec![("{{name}}", name.to_string()), ("{{library}}", library)];
    let mut files: Vec<(&str, String)> = SHARED
        .iter()
        .chain(if from.is_some() { &WIDGET[..] } else { &APP })
        .map(|(path, text)| (*path, text.to_string()))
        .collect();
    if let Some(url) = from {
        let contract =
            contract::generate(&RUNTIME.block_on(Remote::new(url)?.tools())?, tool.as_deref())?;
        words.extend([
            ("{{url}}", toml::Value::from(&**url).to_string()),
            ("{{Tool}}", contract.shown),
            ("{{rows}}", contract.rows),
            ("{{sample}}", contract.sample.into()),
        ]);
        files.push(("src/tools.rs", contract.source));
    }
    for (path, text) in
        files.iter_mut().filter(|(path, _)| from.is_none() || *path != "src/tools.rs")
    {
        *text = filled(text, &words);
        if *path == "Cargo.toml" {
            *text = Source::of_this_program()?.fill(text);
        }
    }
    write(folder, &files).with_context(|| format!("writing {}", folder.display()))?;
    status("Created", folder.display());
    eprintln!("\nNext:\n  cd {folder:?}\n  cargo widget dev");
    Ok(())
}

fn ensure_plain(name: &str, of_what: &str) -> Result<()> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'));
    ensure!(
        is_plain,
        "`{name}` cannot name {of_what}. Use lower-case ASCII letters, digits, `-` and `_`, and start with a letter"
    );
    Ok(())
}

fn filled(template: &str, words: &[(&str, impl AsRef<str>)]) -> String {
    words.iter().fold(template.into(), |text, (word, value)| text.replace(word, value.as_ref()))
}

/// The folder appears whole or not at all.
fn write(folder: &Path, files: &[(&str, String)]) -> Result<()> {
    let folder = std::path::absolute(folder)?;
    let parent = folder.parent().context("it is the root")?;
    fs::create_dir_all(parent)?;
    let staging = tempfile::tempdir_in(parent)?;
    let app = staging.path().join("app");
    for (path, text) in files {
        let path = app.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&app))?;
        fs::write(path, text)?;
    }
    Ok(fs::rename(app, folder)?)
}
