//! Finds Rust's wasm target and Binaryen, and installs what is missing.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};

use crate::process::{output, run_in_sight, status};

pub const TARGET: &str = "wasm32-unknown-unknown";

const BINARYEN: u32 = 121;

pub struct Toolchain {
    cargo: PathBuf,
    pub rustc: PathBuf,
    /// The folder of `wasm-opt` and `wasm2js`.
    binaryen: PathBuf,
}

impl Toolchain {
    pub fn find(workspace: &Path) -> Result<Self> {
        let rust = rust(workspace).context("setting up Rust for wasm")?;
        let binaryen = binaryen().context("setting up Binaryen")?;
        Ok(Self { cargo: program(&rust, "cargo")?, rustc: program(&rust, "rustc")?, binaryen })
    }

    /// The cargo that can build for wasm.
    pub fn cargo(&self, workspace: &Path) -> Result<Command> {
        // A toolchain's linkers may be beside it and nowhere else.
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(
            std::env::split_paths(&path).chain(self.rustc.parent().map(PathBuf::from)),
        )?;
        let mut cargo = Command::new(&self.cargo);
        cargo.current_dir(workspace).env("RUSTC", &self.rustc).env("PATH", path);
        Ok(cargo)
    }

    /// `wasm-opt` or `wasm2js`.
    pub fn binaryen(&self, tool: &str) -> Result<Command> {
        Ok(Command::new(program(&self.binaryen, tool)?))
    }
}

fn program(folder: &Path, name: &str) -> Result<PathBuf> {
    let found = which::which_in(name, Some(folder), folder);
    found.with_context(|| format!("{} has no {name}", folder.display()))
}

pub fn cache(name: &str) -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder")?.join("cargo-widget").join(name))
}

/// The `bin` folder of the workspace's Rust, once that has the wasm target.
fn rust(workspace: &Path) -> Result<PathBuf> {
    let sysroot = output(Command::new("rustc").current_dir(workspace).arg("--print=sysroot"))?;
    let sysroot = PathBuf::from(sysroot.trim());
    if !sysroot.join("lib/rustlib").join(TARGET).exists() {
        status("Installing", format!("the {TARGET} target with rustup"));
        run_in_sight(Command::new("rustup").current_dir(workspace).args(["target", "add", TARGET]))
            .with_context(|| {
                format!("the {TARGET} target is missing: run `rustup target add {TARGET}`")
            })?;
    }
    Ok(sysroot.join("bin"))
}

fn binaryen() -> Result<PathBuf> {
    let (conda, npm) = (cache("binaryen")?, cache("binaryen-npm")?);
    let installed = [conda.join("bin"), npm.join("node_modules/.bin")];
    let on_path = which::which("wasm2js").ok().and_then(|tool| Some(tool.parent()?.to_owned()));
    if let Some(ready) = on_path.iter().chain(&installed).find(|folder| is_recent_binaryen(folder))
    {
        return Ok(ready.clone());
    }
    let [conda_bin, npm_bin] = installed;
    if which::which("micromamba").is_ok() {
        conda_install(&conda, &[&format!("binaryen={BINARYEN}")])?;
        Ok(conda_bin)
    } else if let Ok(installer) = which::which("npm") {
        let package = format!("binaryen@{BINARYEN}");
        status("Installing", format!("{package} from npm into {}", npm.display()));
        run_in_sight(Command::new(installer).args(["install", "--prefix"]).arg(&npm).arg(package))?;
        Ok(npm_bin)
    } else {
        bail!("put Binaryen {BINARYEN} or newer on PATH, for example with `brew install binaryen`")
    }
}

fn is_recent_binaryen(folder: &Path) -> bool {
    let version =
        program(folder, "wasm-opt").and_then(|it| output(Command::new(it).arg("--version")));
    let number =
        version.ok().and_then(|it| it.split_whitespace().find_map(|word| word.parse().ok()));
    number >= Some(BINARYEN)
}

pub fn conda_install(prefix: &Path, packages: &[&str]) -> Result<()> {
    status(
        "Installing",
        format!("{} from conda-forge into {}", packages.join(", "), prefix.display()),
    );
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--override-channels", "--channel=conda-forge"]);
    run_in_sight(micromamba.arg("--prefix").arg(prefix).args(packages))
}
