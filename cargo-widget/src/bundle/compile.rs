//! Source to wasm, the same in any folder.

use std::{collections::BTreeMap, fs, path::PathBuf, process::Command};

use anyhow::{Result, ensure};
use cargo_config2::Config;

use super::{Bundler, Mode, rustc::Wrapper};
use crate::{
    process::{SELF, cargo_build, output},
    toolchain::TARGET,
    workspace::{WidgetBin, Workspace},
};

impl Mode {
    /// A profile's name and settings. They go on the command line, so that an app's Cargo.toml needs none.
    fn profile(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Draft => {
                ("draft", &["inherits='dev'", "panic='abort'", "debug=false", "strip=true"])
            }
            _ => (
                "widget",
                &[
                    "inherits='release'",
                    "opt-level='z'",
                    "lto=true",
                    "codegen-units=1",
                    "panic='abort'",
                    "debug=false",
                ],
            ),
        }
    }

    /// Where [`Bundler::compile`] leaves its result.
    pub fn artifact(self, workspace: &Workspace, bin: &WidgetBin) -> PathBuf {
        target_folder(workspace)
            .join(TARGET)
            .join(self.profile().0)
            .join(&bin.name)
            .with_extension("wasm")
    }
}

fn target_folder(workspace: &Workspace) -> PathBuf {
    workspace.metadata.target_directory.join("widget").into()
}

impl Bundler<'_> {
    pub(super) fn run_cargo(&self, bin: &WidgetBin, mode: Mode) -> Result<Vec<u8>> {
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

        let config = Config::load_with_cwd(self.workspace.root())?;
        // One package at a time: cargo would otherwise unify features across apps.
        let (mut cargo, (profile, settings)) =
            (self.toolchain.cargo(self.workspace.root())?, mode.profile());
        cargo
            .args(["build", "--package", &bin.package, "--bin", &bin.name])
            .args(["--target", TARGET, "--profile", profile, "--target-dir"])
            .arg(target_folder(self.workspace))
            .args(settings.iter().map(|setting| format!("--config=profile.{profile}.{setting}")))
            .env("CARGO_ENCODED_RUSTFLAGS", rustflags(&config, mode)?);
        let inner = config.build.rustc_wrapper.map(PathBuf::into_boxed_path);
        Wrapper { flags: self.local_flags(mode)?, inner }.apply_to(&mut cargo)?;
        Ok(fs::read(cargo_build(&mut cargo)?)?)
    }

    /// The flags that depend on where things are on this machine.
    fn local_flags(&self, mode: Mode) -> Result<Vec<String>> {
        let mut flags = vec![format!("-Clinker={}", SELF.display())];
        if mode != Mode::Draft {
            for (local, neutral) in self.local_paths()? {
                flags.push(format!("--remap-path-prefix={}={neutral}", local.display()));
            }
        }
        Ok(flags)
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

fn rustflags(config: &Config, mode: Mode) -> Result<String> {
    let mut flags = config.rustflags(TARGET)?.unwrap_or_default();
    // wasm2js cannot take the second table that reference types bring.
    flags.push("-Ctarget-feature=-reference-types");
    // A run of loads and stores is longer than the `memory.copy` that it stands for, above all as JavaScript.
    flags.push("-Cllvm-args=-max-store-memcpy=1");
    flags.push(match mode {
        // Leptos then compiles much faster, to larger code.
        Mode::Draft => "--cfg=erase_components",
        // wasm has no addressing modes for strength reduction to aim at, so it only adds variables.
        _ => "-Cllvm-args=-disable-lsr",
    });
    Ok(flags.encode()?)
}

fn wasm_bindgen_version() -> String {
    let version = wasm_bindgen_shared::version();
    version.split(' ').next().unwrap_or_default().into()
}
