//! Source to wasm, the same in any folder.

use std::{collections::BTreeMap, fs, path::PathBuf, process::Command};

use anyhow::{Result, ensure};

use super::Bundler;
use crate::{
    process::{cargo_build, output},
    toolchain::TARGET,
    workspace::WidgetBin,
};

/// Given on the command line, so that an app's Cargo.toml needs none of it.
const PROFILE: [&str; 6] = [
    "inherits='release'",
    "opt-level='z'",
    "lto=true",
    "codegen-units=1",
    "panic='abort'",
    "debug=false",
];

impl Bundler<'_> {
    pub(super) fn compile(&self, bin: &WidgetBin) -> Result<Vec<u8>> {
        let metadata = &self.workspace.metadata;
        let wanted = wasm_bindgen_version();
        for package in metadata.packages.iter().filter(|it| *it.name == "wasm-bindgen") {
            ensure!(
                package.version.to_string() == wanted,
                "Cargo.lock has wasm-bindgen {}, and this bundler needs {wanted}. \
                 Run `cargo update wasm-bindgen --precise {wanted}`",
                package.version
            );
        }

        // One package at a time: cargo would otherwise unify features across apps.
        let mut cargo = Command::new(&self.toolchain.cargo);
        cargo
            .current_dir(self.workspace.root())
            .args(["build", "--package", &bin.package, "--bin", &bin.name])
            .args(["--target", TARGET, "--profile", "widget", "--target-dir"])
            .arg(metadata.target_directory.join("widget"))
            .args(PROFILE.map(|setting| format!("--config=profile.widget.{setting}")))
            .env("RUSTC", &self.toolchain.rustc)
            .env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_LINKER", std::env::current_exe()?)
            .env("PATH", self.path_with_toolchain()?)
            .env("CARGO_ENCODED_RUSTFLAGS", self.rustflags()?);
        Ok(fs::read(cargo_build(&mut cargo)?)?)
    }

    /// A toolchain's linkers may be beside it and nowhere else.
    fn path_with_toolchain(&self) -> Result<std::ffi::OsString> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let toolchain = self.toolchain.rustc.parent().map(PathBuf::from);
        Ok(std::env::join_paths(std::env::split_paths(&path).chain(toolchain))?)
    }

    fn rustflags(&self) -> Result<String> {
        let config = cargo_config2::Config::load_with_cwd(self.workspace.root())?;
        let mut flags = config.rustflags(TARGET)?.unwrap_or_default();
        // wasm2js cannot take the second table that reference types bring.
        flags.push("-Ctarget-feature=-reference-types");
        // A run of loads and stores is longer than the `memory.copy` that it stands for, above all as JavaScript.
        flags.push("-Cllvm-args=-max-store-memcpy=1");
        for (local, neutral) in self.local_paths()? {
            flags.push(format!("--remap-path-prefix={}={neutral}", local.display()));
        }
        Ok(flags.encode()?)
    }

    /// Each folder that can end up in a panic's message, and what to call it. Inner ones sort last,
    /// which is how rustc ranks them.
    fn local_paths(&self) -> Result<BTreeMap<PathBuf, String>> {
        let metadata = &self.workspace.metadata;
        let mut paths = BTreeMap::from([
            (self.workspace.root().to_owned(), String::new()),
            (metadata.target_directory.clone().into(), "target".into()),
        ]);
        for package in &metadata.packages {
            let Some(folder) = package.manifest_path.parent() else { continue };
            let is_git = |source: &cargo_metadata::Source| source.repr.starts_with("git+");
            match (&package.source, folder.parent()) {
                (None, _) if folder.starts_with(&metadata.workspace_root) => {}
                (Some(source), Some(registry)) if !is_git(source) => {
                    paths.insert(registry.into(), String::new());
                }
                _ => _ = paths.insert(folder.into(), package.name.to_string()),
            }
        }
        // With rust-src installed, rustc points std's paths at it. Without, they are these.
        let rustc = |argument| output(Command::new(&self.toolchain.rustc).arg(argument));
        let version = rustc("-vV")?;
        let commit = version.lines().find_map(|line| line.strip_prefix("commit-hash: "));
        let sources = PathBuf::from(rustc("--print=sysroot")?.trim()).join("lib/rustlib/src/rust");
        paths.insert(sources, format!("/rustc/{}", commit.unwrap_or_default()));
        Ok(paths)
    }

    /// Remapping does not reach `env!("CARGO_MANIFEST_DIR")` and its like.
    pub(super) fn refuse_local_paths(&self, memory: &[u8]) -> Result<()> {
        let text = String::from_utf8_lossy(memory);
        // A path as short as `/app` could be any text.
        for path in self.local_paths()?.keys().filter(|path| path.components().count() > 2) {
            ensure!(
                !text.contains(&*path.to_string_lossy()),
                "the page would give away the local path {}. Look for an `env!` that holds it",
                path.display()
            );
        }
        Ok(())
    }
}

fn wasm_bindgen_version() -> String {
    let version = wasm_bindgen_shared::version();
    version.split(' ').next().unwrap_or_default().into()
}
