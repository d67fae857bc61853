//! The module as JavaScript, for frames that may not compile WebAssembly.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use regex::{Captures, Regex};
use serde_json::{Map, Value, json};
use walrus::{
    ExportItem, FunctionId, ImportKind, InstrLocId, Module,
    ValType::{self, F32, F64, I32, I64},
    ir::{Call, Instr, UnaryOp, Unop, VisitorMut, dfs_pre_order_mut},
};

use super::{
    Bundler,
    link::{self, GLUE_MODULE},
    order,
};
use crate::page::minify::minify;

const ENGINE: &str = include_str!("../page/js-engine.js");

impl Bundler<'_> {
    /// A script that leaves the loader its `instantiateJs`.
    pub(super) fn translate(&self, wasm: &[u8]) -> Result<String> {
        let mut module = link::parse(wasm)?;
        let wide = wide_signatures(&module);
        order::name_by_position(&mut module);
        call_intrinsics(&mut module);
        let options = ["--signext-lowering", "--remove-unused-module-elements", order::SORT];
        let lowered = self.binaryen("wasm-opt", &options, &module.emit_wasm())?;
        let options = [&link::OPTIMISE[..], &["--emscripten"]].concat();
        let translated = String::from_utf8(self.binaryen("wasm2js", &options, &lowered)?)?;
        let translated = without_needless_coercions(&translated)?;
        minify(&format!("{translated}\n{ENGINE}\nofferJsEngine(instantiate, {wide});"))
    }
}

/// wasm2js writes `| 0` where asm.js wanted a type. A variable holds an `i32` or a boolean already,
/// and both compare as they should. Only an export's arguments can be anything else.
fn without_needless_coercions(js: &str) -> Result<String> {
    let js = Regex::new(r"([ (])\((\$[[:word:]]+) \| 0\)( [=!<>]=? )")?.replace_all(js, "$1$2$3");
    let js = Regex::new(r"( [=!<>]=? )\((\$[[:word:]]+) \| 0\)")?.replace_all(&js, "$1$2");
    let exports = Regex::new(r#"(?m)^  "[[:word:]]+": (\$[[:word:]]+)"#)?;
    let exports: Vec<&str> = exports.captures_iter(&js).map(|it| it.extract::<1>().1[0]).collect();
    ensure!(!exports.is_empty(), "wasm2js has written its exports in a form that is not known");
    let head = Regex::new(
        r"(?m)^( function (\$[[:word:]]+)\(.*\{\n)(?:  \$[[:word:]]+ = \$[[:word:]]+ \| 0;\n)+",
    )?;
    let trim = |head: &Captures| head[usize::from(!exports.contains(&&head[2]))].to_owned();
    Ok(head.replace_all(&js, trim).into_owned())
}

/// The imports and exports that pass an `i64`, in the engine's `Signatures` form.
fn wide_signatures(module: &Module) -> Value {
    let signature = |name: &str, function: FunctionId| {
        let ty = module.types.get(module.funcs.get(function).ty());
        let params: Vec<bool> = ty.params().iter().map(|param| *param == I64).collect();
        let result = ty.results() == [I64];
        (result || params.contains(&true)).then(|| (name.into(), json!([params, result])))
    };
    let imports = module.imports.iter().filter_map(|import| match import.kind {
        ImportKind::Function(function) if import.module == GLUE_MODULE => {
            signature(&import.name, function)
        }
        _ => None,
    });
    let exports = module.exports.iter().filter_map(|export| match export.item {
        ExportItem::Function(function) => signature(&export.name, function),
        _ => None,
    });
    json!({ "imports": Map::from_iter(imports), "exports": Map::from_iter(exports) })
}

/// A function of `js-engine.js`, with its parameters and results.
type Intrinsic = (&'static str, &'static [ValType], &'static [ValType]);

/// The instructions that wasm2js gets wrong, crashes on or makes slow. That file says how.
fn intrinsic(instruction: &Instr) -> Option<Intrinsic> {
    use UnaryOp::*;
    Some(match instruction {
        Instr::MemoryGrow(_) => ("grow", &[I32], &[I32]),
        Instr::MemorySize(_) => ("size", &[], &[I32]),
        Instr::MemoryCopy(_) => ("copy", &[I32, I32, I32], &[]),
        Instr::MemoryFill(_) => ("fill", &[I32, I32, I32], &[]),
        Instr::Unop(Unop { op }) => match op {
            I32TruncSSatF32 => ("toI32", &[F32], &[I32]),
            I32TruncSSatF64 => ("toI32", &[F64], &[I32]),
            I32TruncUSatF32 | I32TruncUF32 => ("toU32", &[F32], &[I32]),
            I32TruncUSatF64 | I32TruncUF64 => ("toU32", &[F64], &[I32]),
            I64TruncSSatF32 | I64TruncSF32 => ("toI64", &[F32], &[I64]),
            I64TruncSSatF64 | I64TruncSF64 => ("toI64", &[F64], &[I64]),
            I64TruncUSatF32 | I64TruncUF32 => ("toU64", &[F32], &[I64]),
            I64TruncUSatF64 | I64TruncUF64 => ("toU64", &[F64], &[I64]),
            F32ConvertSI64 => ("i64ToF32", &[I64], &[F32]),
            F32ConvertUI64 => ("u64ToF32", &[I64], &[F32]),
            _ => return None,
        },
        _ => return None,
    })
}

/// Visits every instruction, to change it in place.
struct Rewrite<F>(F);

impl<F: FnMut(&mut Instr)> VisitorMut for Rewrite<F> {
    fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
        (self.0)(instruction);
    }
}

fn rewrite(module: &mut Module, change: impl FnMut(&mut Instr)) {
    let mut visitor = Rewrite(change);
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut visitor, function, function.entry_block());
    }
}

fn call_intrinsics(module: &mut Module) {
    let mut needed = Vec::new();
    rewrite(module, |instruction| needed.extend(intrinsic(instruction)));
    let mut functions = HashMap::new();
    for intrinsic @ (name, params, results) in needed {
        functions.entry(intrinsic).or_insert_with(|| {
            let ty = module.types.add(params, results);
            module.add_import_func("env", name, ty).0
        });
    }
    rewrite(module, |instruction| {
        if let Some(intrinsic) = intrinsic(instruction) {
            *instruction = Call { func: functions[&intrinsic] }.into();
        }
    });
}
