//! Compiled wasm to a small module, its glue and its initial memory.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail, ensure};
use walrus::{ConstExpr, DataKind, Module, ModuleConfig, ir::Value};
use wasm_bindgen_cli_support::Bindgen;

use super::{Bundler, Mode, glue::Glue, order};

/// The module that the loader supplies the glue's functions as, each under its index.
pub const GLUE_MODULE: &str = "g";

/// The exports that the loader uses.
const KEPT: [&str; 2] = ["__wbindgen_start", "memory"];

/// Inlining a long function into its one caller only makes it less like its kin, and the skipped passes
/// remove repetition that deflate removes better. Low memory is the far end of the stack.
pub const OPTIMISE: [&str; 5] = [
    "-Oz",
    "-ocimfs=40",
    "--skip-pass=local-cse",
    "--skip-pass=merge-similar-functions",
    "--low-memory-unused",
];

/// Building the control flow afresh shortens it, above all as JavaScript.
const RESTRUCTURE: [&str; 3] = ["--flatten", "--rereloop", "-Oz"];
const STRIP: [&str; 2] = ["--strip-debug", "--strip-target-features"];

pub struct Linked {
    /// Without its data, which both engines take from `memory`.
    pub wasm: Vec<u8>,
    pub glue: String,
    pub memory: Vec<u8>,
    pub memory_offset: usize,
}

impl Bundler<'_> {
    pub(super) fn link(&self, compiled: &[u8], mode: Mode) -> Result<Linked> {
        let mut bound = Bindgen::new()
            .input_bytes("widget", without_reference_types(compiled))
            .bundler(true)?
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate_output()?;
        ensure!(
            bound.snippets().values().all(Vec::is_empty) && bound.local_modules().is_empty(),
            "a crate has `#[wasm_bindgen(module = ...)]` or `inline_js`, and a page loads no modules"
        );
        // For this target, `js` is only an entry point, and `start` is the glue.
        let glue = Glue::parse(bound.start().context("wasm-bindgen wrote no glue")?)?;

        // Nothing calls a widget from outside, so what only exports reach is dead.
        let module = bound.wasm_mut();
        let imports = import_names(module);
        let used = glue.words_reached_from(&imports);
        let is_used = |name: &str| used.contains(name) || KEPT.contains(&name);
        let unused = module.exports.iter().filter(|export| !is_used(&export.name));
        for export in unused.map(|export| export.id()).collect::<Vec<_>>() {
            module.exports.delete(export);
        }
        if mode == Mode::Draft {
            walrus::passes::gc::run(module);
            return split(module, &glue);
        }

        let options = [&OPTIMISE[..], &STRIP, &RESTRUCTURE].concat();
        let optimised = self.binaryen("wasm-opt", &options, &module.emit_wasm())?;
        let mut module = parse(&optimised)?;
        order::name_by_likeness(&mut module, &optimised);
        let linked = split(&mut module, &glue)?;
        self.refuse_local_paths(&linked.memory)?;
        // The second round also undoes what walrus has added.
        let options = [&[order::SORT], &OPTIMISE[..], &STRIP, &["--converge"]].concat();
        let wasm = self.binaryen("wasm-opt", &options, &linked.wasm)?;
        Ok(Linked { wasm, ..linked })
    }
}

fn split(module: &mut Module, glue: &Glue) -> Result<Linked> {
    let glue = shorten_exports(module, glue.for_imports(&import_names(module))?);
    for (index, import) in module.imports.iter_mut().enumerate() {
        (import.module, import.name) = (GLUE_MODULE.into(), index.to_string());
    }
    let (memory_offset, memory) = take_memory(module)?;
    Ok(Linked { wasm: module.emit_wasm(), glue, memory, memory_offset })
}

/// wasm-bindgen's own helpers get a leading `_`, by which the loader knows that they run no widget code.
fn shorten_exports(module: &mut Module, mut glue: String) -> String {
    let mut exports: Vec<_> = module.exports.iter_mut().collect();
    // One name can start with another.
    exports.sort_by_key(|export| Reverse(export.name.len()));
    for (index, export) in exports.into_iter().enumerate() {
        if !KEPT.contains(&export.name.as_str()) {
            // Destroying a closure drops what the widget put in it.
            let is_helper =
                export.name.starts_with("__wbindgen_") && !export.name.contains("closure");
            let kind = if is_helper { '_' } else { 'f' };
            let short = format!("{kind}{index}");
            glue = glue.replace(&format!("wasm.{}", export.name), &format!("wasm.{short}"));
            export.name = short;
        }
    }
    glue
}

/// Parses a module, to be written back with no custom section but its names.
pub fn parse(wasm: &[u8]) -> Result<Module> {
    let mut config = ModuleConfig::new();
    let mut module = config.generate_producers_section(false).parse(wasm)?;
    module.customs = Default::default();
    Ok(module)
}

/// The prebuilt std marks these features as used although it does not use them, and wasm-bindgen
/// would take that as leave to.
fn without_reference_types(wasm: &[u8]) -> Vec<u8> {
    let find_last =
        |bytes: &[u8], what: &[u8]| bytes.windows(what.len()).rposition(|it| it == what);
    let mut wasm = wasm.to_vec();
    if let Some(section) = find_last(&wasm, b"\x0ftarget_features") {
        for feature in [&b"+\x0freference-types"[..], b"+\x0amultivalue"] {
            if let Some(mark) = find_last(&wasm[section..], feature) {
                wasm[section + mark] = b'-';
            }
        }
    }
    wasm
}

fn import_names(module: &Module) -> Vec<String> {
    module.imports.iter().map(|import| import.name.clone()).collect()
}

/// Removes the data segments, and gives them as one image with its address.
fn take_memory(module: &mut Module) -> Result<(usize, Vec<u8>)> {
    let mut segments = Vec::new();
    for data in module.data.iter() {
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(at)), .. } = data.kind else {
            bail!("the module has passive data, as threads need. Build it without `+atomics`");
        };
        segments.push((data.id(), usize::try_from(at)?, data.value.clone()));
    }
    let start = segments.iter().map(|(_, at, _)| *at).min().context("the module has no data")?;
    let mut image = Vec::new();
    for (id, at, bytes) in segments {
        let range = at - start..at - start + bytes.len();
        image.resize(image.len().max(range.end), 0);
        image[range].copy_from_slice(&bytes);
        module.data.delete(id);
    }
    module.memories.iter_mut().for_each(|memory| memory.data_segments = Default::default());
    Ok((start, image))
}
