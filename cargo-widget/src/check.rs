//! `cargo widget check`. The checks themselves run in the preview page.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use widget_protocol::{ManifestWidget, wire::MIME_TYPE};

use crate::{
    browser::{Browser, Driver, Kind},
    dist::{self, Page},
    preview::{self, Remote, Stage},
    process::{RED, YELLOW, status},
    workspace::Workspace,
};

#[derive(clap::Args)]
pub struct Options {
    /// A built page, a dist folder, or an MCP server's URL [default: the workspace's dist]
    target: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// The saved cases to open widgets with [default: the workspace's cases]
    #[arg(long, value_name = "FOLDER")]
    cases: Option<PathBuf>,
    /// The default is whichever is installed
    #[arg(long)]
    browser: Option<Kind>,
}

pub fn run(manifest_path: Option<&Path>, options: &Options) -> Result<ExitCode> {
    let root = match Workspace::find_root(manifest_path) {
        // A widget in another language has no workspace.
        Err(_) if manifest_path.is_none() => PathBuf::new(),
        root => root?,
    };
    let target = &options.target.clone().unwrap_or(root.join("dist").display().to_string());
    let path = Path::new(target);
    let (remote, pages) = match target.contains("://") {
        true => (Some(Remote::connected(target)?), Vec::new()),
        false if path.is_dir() => (None, dist::read(path)?),
        false => (None, pages_for(path, options.cases.as_deref())?),
    };
    let stage =
        Stage::new(target, remote, pages, options.cases.clone().unwrap_or(root.join("cases")));
    stage.cases()?;
    let driver = Driver::find(options.browser)?;
    let url = preview::serve_headless(stage)?;
    let report = Browser::start(&driver)?
        .report_of(&format!("{url}?check"), |uri| status("Checking", uri))?;

    let findings = report["findings"].as_array().cloned().unwrap_or_default();
    let errors = findings.iter().filter(|it| it["severity"] == "error").count();
    if options.json {
        println!("{report:#}");
    } else {
        findings.iter().for_each(print);
        let widgets = report["widgets"].as_array().map_or(0, Vec::len);
        println!(
            "Widgets: {widgets}. Errors: {errors}. Warnings: {}. The hosts were simulations.",
            findings.len() - errors
        );
    }
    Ok(ExitCode::from(u8::from(errors > 0 || options.deny_warnings && !findings.is_empty())))
}

fn print(finding: &Value) {
    let [severity, code, subject, cause, fix] = ["severity", "code", "subject", "cause", "fix"]
        .map(|key| finding[key].as_str().unwrap_or_default());
    // A widget's own words are quoted in these, and must not drive the terminal.
    let [subject, cause, fix] =
        [subject, cause, fix].map(|text| text.replace(char::is_control, " "));
    let style = if severity == "error" { RED } else { YELLOW };
    let hosts: Vec<&str> =
        finding["seenIn"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let seen = match hosts[..] {
        [] => String::new(),
        [one] => format!("\n   seen: in {one}"),
        [first, ..] => format!("\n   seen: in {first}, and {} more", hosts.len() - 1),
    };
    anstream::println!(
        "{style}{severity}[{code}]:{style:#} {subject}\n  cause: {cause}\n    fix: {fix}{seen}\n"
    );
}

/// A page with its entry in the manifest beside it, or else with a tool made up to open it. That
/// takes its name from the first of the `cases` that the user has named.
fn pages_for(file: &Path, cases: Option<&Path>) -> Result<Vec<Page>> {
    ensure!(
        file.exists(),
        "there is no {}. Give a page, a dist folder or a URL, or run `cargo widget build` first",
        file.display()
    );
    let html = fs::read_to_string(file)
        .with_context(|| format!("cannot read {} as UTF-8 text", file.display()))?;
    let mut listed = file.parent().and_then(|folder| dist::read(folder).ok()).unwrap_or_default();
    listed.retain(|page| Some(page.entry.file.as_ref()) == file.file_name());
    if let Some(Page { entry, .. }) = listed.first_mut() {
        // A tool that it shares may open a widget that is not being checked.
        let uri = entry.uri.clone();
        let others = entry
            .tools
            .iter_mut()
            .filter(|tool| tool.meta.get("ui/resourceUri").is_some_and(|it| *it != uri));
        others.for_each(|tool| tool.meta.clear());
        return Ok(listed);
    }
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let uri = format!("ui://{name}");
    let annotations =
        json!({ "readOnlyHint": false, "destructiveHint": false, "openWorldHint": false });
    let meta = json!({ "ui": { "resourceUri": uri }, "widget/lonePage": true });
    let case = cases.into_iter().flat_map(preview::cases::read).find_map(Result::ok);
    let tool = json!({ "name": case.map_or("show".into(), |case| case.tool), "description": "", "inputSchema": {}, "outputSchema": {}, "annotations": annotations, "_meta": meta });
    let entry = json!({ "name": name, "file": name, "uri": uri, "mimeType": MIME_TYPE, "description": "", "_meta": {}, "tools": [tool] });
    Ok(vec![Page { entry: serde_json::from_value::<ManifestWidget>(entry)?, html: Some(html) }])
}
