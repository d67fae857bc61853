//! The stages from a widget's source to its page.

mod compile;
mod glue;
mod link;
mod linker;
mod order;
mod rustc;
mod translate;

use std::{ffi::OsString, fs, process::Command};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::{
    page::{self, Effort, Program},
    process::{output, status},
    toolchain::Toolchain,
    workspace::{WidgetBin, Workspace},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// As it ships, with both engines.
    Both,
    WasmOnly,
    /// As soon as possible: wasm only, large, and with local paths in it.
    Draft,
}

/// A compile starts this program again as rustc and as its linker. Gives the real one's command, if so.
pub fn tool_stood_in_for(arguments: &[OsString]) -> Option<Command> {
    let (first, rest) = arguments.split_first()?;
    if first == linker::FIRST_ARGUMENT {
        return Some(linker::command(arguments));
    }
    Some(rustc::Wrapper::of_this_process()?.command(first, rest))
}

pub struct Bundler<'a> {
    workspace: &'a Workspace,
    toolchain: Toolchain,
}

impl<'a> Bundler<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self { workspace, toolchain: Toolchain::find(workspace.root())? })
    }

    /// The first half of a page's work, of which cargo runs one at a time.
    pub fn compile(&self, bin: &WidgetBin, mode: Mode) -> Result<Vec<u8>> {
        status("Building", format!("{} for wasm", bin.name));
        self.run_cargo(bin, mode).with_context(|| format!("compiling {}", bin.source.display()))
    }

    /// The second half: a page's scripts. They are kept until the module or this program changes.
    pub fn scripts(&self, bin: &WidgetBin, compiled: &[u8], mode: Mode) -> Result<String> {
        if mode == Mode::Draft {
            return self.make_scripts(bin, compiled, mode);
        }
        let key =
            format!("{} {}\n", hex::encode(Sha256::digest(compiled)), crate::source::identity()?);
        let file = mode.artifact(self.workspace, bin).with_extension(if mode == Mode::Both {
            "both"
        } else {
            "wasm-only"
        });
        if let Some(scripts) = fs::read_to_string(&file).unwrap_or_default().strip_suffix(&key) {
            return Ok(scripts.into());
        }
        let scripts = self.make_scripts(bin, compiled, mode)?;
        // The key comes last, so that a file that was cut short is not believed.
        fs::write(file, [&*scripts, &key].concat())?;
        Ok(scripts)
    }

    fn make_scripts(&self, bin: &WidgetBin, compiled: &[u8], mode: Mode) -> Result<String> {
        let failed = |stage: &str| format!("{stage} {}", bin.source.display());
        status("Linking", &bin.name);
        let link::Linked { wasm, glue, memory, memory_offset } =
            self.link(compiled, mode).with_context(|| failed("linking"))?;
        let js = (mode == Mode::Both).then(|| {
            status("Translating", format!("{} to JavaScript", bin.name));
            self.translate(&wasm).with_context(|| {
                failed("translating") + " to JavaScript (--wasm-only skips this stage)"
            })
        });
        let js = js.transpose()?;
        let program =
            Program { glue: &glue, memory: &memory, memory_offset, wasm: &wasm, js: js.as_deref() };
        page::scripts(&program, if mode == Mode::Draft { Effort::Least } else { Effort::Most })
            .with_context(|| failed("packing"))
    }

    /// Passes a module through one of Binaryen's tools.
    fn binaryen(&self, tool: &str, options: &[&str], wasm: &[u8]) -> Result<Vec<u8>> {
        const FEATURES: [&str; 5] = [
            "--mvp-features",
            "--enable-bulk-memory",
            "--enable-mutable-globals",
            "--enable-nontrapping-float-to-int",
            "--enable-sign-ext",
        ];
        let folder = tempfile::tempdir()?;
        let (input, result) = (folder.path().join("in.wasm"), folder.path().join("out"));
        fs::write(&input, wasm)?;
        let mut command = self.toolchain.binaryen(tool)?;
        output(command.arg(input).args(FEATURES).args(options).arg("-o").arg(&result))?;
        Ok(fs::read(result)?)
    }
}
