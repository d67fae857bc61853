//! The app's own server, as a child process.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::{children::Running, process::cargo_build, workspace::Workspace};

pub struct Server {
    pub url: String,
    _process: Running,
    _copy: TempDir,
}

impl Server {
    pub fn compile(workspace: &Workspace) -> Result<PathBuf> {
        let package = workspace.server()?;
        cargo_build(&mut workspace.native_build(package, package))
            .with_context(|| format!("compiling the server `{package}`"))
    }

    /// Returns when it is serving. Its log goes to our standard error.
    pub fn start(binary: &Path, dist: &Path, arguments: &[String]) -> Result<Self> {
        // Some systems cannot rebuild a program that is running.
        let folder = tempfile::tempdir_in(binary.parent().context("the server is in no folder")?)?;
        let copy = folder.path().join(binary.file_name().unwrap_or_default());
        let program = if cfg!(windows) { fs::copy(binary, &copy).map(|_| &*copy)? } else { binary };
        let mut process = Running::start_in_our_group(
            Command::new(program)
                .args(arguments)
                .arg("--dist")
                .arg(dist)
                .stdin(Stdio::null())
                .stderr(Stdio::piped()),
        )?;

        let mut log = BufReader::new(process.stderr.take().context("the server has no log")?)
            .lines()
            .map_while(Result::ok);
        let mut said = Vec::new();
        let url = loop {
            let Some(line) = log.next() else {
                bail!("the server did not start: {}", said.join("\n"))
            };
            match line.split_once(" is serving ") {
                Some((_, urls)) => break urls.split(' ').next().unwrap_or_default().to_owned(),
                None => {
                    eprintln!("{line}");
                    said.push(line);
                }
            }
        };
        std::thread::spawn(move || log.for_each(|line| eprintln!("{line}")));
        Ok(Self { url, _process: process, _copy: folder })
    }
}
