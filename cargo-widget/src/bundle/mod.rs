//! The stages from a widget's source to its page.

mod compile;
mod glue;
mod link;
pub mod linker;
mod order;
mod translate;

use std::fs;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{
    page::{self, Parts},
    process::{output, status},
    toolchain::Toolchain,
    workspace::{WidgetBin, Workspace},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engines {
    Both,
    WasmOnly,
}

pub struct Bundler<'a> {
    workspace: &'a Workspace,
    toolchain: Toolchain,
}

impl<'a> Bundler<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self { workspace, toolchain: Toolchain::find(workspace.root())? })
    }

    pub fn page(&self, bin: &WidgetBin, config: &Value, engines: Engines) -> Result<String> {
        let failed = |stage: &str| format!("{stage} {}", bin.source.display());

        let stylesheet = bin.stylesheet();
        let css = page::css::read(&stylesheet)
            .with_context(|| format!("reading the styles in {}", stylesheet.display()))?;

        status("Building", format!("{} for wasm", bin.name));
        let compiled = self.compile(bin).with_context(|| failed("compiling"))?;

        status("Optimising", &bin.name);
        let linked = self.link(&compiled).with_context(|| failed("linking"))?;

        let js = (engines == Engines::Both).then(|| {
            status("Translating", format!("{} to JavaScript", bin.name));
            self.translate(&linked.wasm).with_context(|| {
                failed("translating") + " to JavaScript (--wasm-only skips this stage)"
            })
        });

        page::assemble(&Parts {
            name: &bin.name,
            config,
            css: &css,
            glue: &linked.glue,
            memory: &linked.memory,
            memory_offset: linked.memory_offset,
            wasm: &linked.wasm,
            js: js.transpose()?.as_deref(),
        })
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
