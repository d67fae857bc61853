//! Saved tool calls, one JSON file each.

use std::{
    fs,
    io::{ErrorKind, Write},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Serialize, Deserialize)]
pub struct Case {
    /// The file's name, without `.json`.
    #[serde(default)]
    pub name: String,
    pub tool: String,
    #[serde(default)]
    input: Map<String, Value>,
    /// Without it, the tool is called.
    result: Option<Map<String, Value>>,
}

/// In the order of their names.
pub fn read(folder: &Path) -> Vec<Result<Case>> {
    let mut files: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")));
    files.sort();
    let read = |file: &Path| -> Result<Case> {
        let text = fs::read_to_string(file).context("it must be a readable UTF-8 file")?;
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Case { name, ..serde_json::from_str(text.trim_start_matches('\u{feff}'))? })
    };
    files
        .iter()
        .map(|file| {
            read(file).with_context(|| format!("reading the saved case {}", file.display()))
        })
        .collect()
}

pub fn save(folder: &Path, Case { name, tool, input, result }: Case) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
    ensure!(
        is_plain && name.trim() == name && (1..=100).contains(&name.len()),
        "A case's name is a short one of letters, digits, spaces, - and _."
    );
    fs::create_dir_all(folder)?;
    let path = folder.join(format!("{name}.json"));
    match fs::File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} exists. Choose another name.", path.display())
        }
        file => {
            Ok(writeln!(file?, "{:#}", json!({ "tool": tool, "input": input, "result": result }))?)
        }
    }
}
