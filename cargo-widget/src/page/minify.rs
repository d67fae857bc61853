//! JavaScript, minified by oxc.

use anyhow::{Result, anyhow, bail};
use oxc::{
    allocator::Allocator,
    ast::ast::{LabelIdentifier, LabeledStatement},
    ast_visit::{VisitMut, walk_mut},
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
    LabelsByDepth { allocator: &allocator, open: Vec::new() }.visit_program(&mut parsed.program);
    let codegen =
        Codegen::new().with_options(CodegenOptions::minify()).with_scoping(minified.scoping);
    Ok(codegen.build(&parsed.program).code)
}

/// Names each label after its depth. oxc leaves labels alone, and wasm2js numbers thousands of them.
struct LabelsByDepth<'a> {
    allocator: &'a Allocator,
    open: Vec<String>,
}

impl<'a> VisitMut<'a> for LabelsByDepth<'a> {
    fn visit_labeled_statement(&mut self, statement: &mut LabeledStatement<'a>) {
        self.open.push(statement.label.name.to_string());
        walk_mut::walk_labeled_statement(self, statement);
        self.open.pop();
    }

    fn visit_label_identifier(&mut self, label: &mut LabelIdentifier<'a>) {
        if let Some(depth) = self.open.iter().rposition(|name| name == label.name.as_str()) {
            let name = ('a'..='z').nth(depth).map_or_else(|| format!("a{depth}"), String::from);
            label.name = self.allocator.alloc_str(&name).into();
        }
    }
}
