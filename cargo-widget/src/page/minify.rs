//! JavaScript, minified by oxc.

use anyhow::{Result, anyhow, bail};
use oxc::{
    allocator::Allocator,
    codegen::{Codegen, CodegenOptions},
    minifier::{CompressOptions, MangleOptions, Minifier, MinifierOptions},
    parser::Parser,
    span::SourceType,
};

/// wasm2js nests blocks as deep as a `match` has arms, and oxc recurses into each.
const STACK_BYTES: usize = 256 << 20;

/// Minifies `source` as a strict script that declares no globals.
pub fn minify(source: &str) -> Result<String> {
    let source = format!("(() => {{\n\"use strict\";\n{source}\n}})();");
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run(&source))?;
    thread.join().map_err(|_| anyhow!("the minifier crashed"))?
}

fn run(source: &str) -> Result<String> {
    let allocator = Allocator::default();
    let mut parsed = Parser::new(&allocator, source, SourceType::script()).parse();
    if let Some(error) = parsed.diagnostics.first() {
        bail!("the generated JavaScript does not parse: {error}");
    }
    // A name that ends in `$` could make a `$&`.
    let letters = ('a'..='z').chain('A'..='Z').chain(['_', '$']).map(String::from);
    let reserved = letters.chain([String::new()]).map(|first| format!("{first}$").into()).collect();
    let options = MinifierOptions {
        mangle: Some(MangleOptions { reserved, ..Default::default() }),
        compress: Some(CompressOptions::smallest()),
        ..Default::default()
    };
    let minified = Minifier::new(options).minify(&allocator, &mut parsed.program);
    let codegen =
        Codegen::new().with_options(CodegenOptions::minify()).with_scoping(minified.scoping);
    Ok(codegen.build(&parsed.program).code)
}
