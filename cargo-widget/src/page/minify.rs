//! JavaScript, minified by oxc.

use anyhow::{Result, anyhow, bail};
use oxc::{
    allocator::Allocator,
    ast::ast::{ArrowFunctionExpression, Function, Program},
    ast_visit::{Visit, VisitMut, walk, walk_mut},
    codegen::{Codegen, CodegenOptions},
    minifier::{CompressOptions, MangleOptions, Minifier, MinifierOptions},
    parser::Parser,
    semantic::{ScopeFlags, Scoping, SemanticBuilder},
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
    let mut program = parse(&allocator, source)?;
    // Statements deflate better than the same code joined by commas.
    let compress = Some(CompressOptions { sequences: false, ..CompressOptions::smallest() });
    let options = MinifierOptions { compress, mangle: None, ..Default::default() };
    Minifier::new(options).minify(&allocator, &mut program);
    let compressed = print(&program, Some(LocalsByPlace::name(&program)));

    // The mangler neither gives out nor changes a reserved name. One that ends in `$` could make a `$&`.
    let letters = ('a'..='z').chain('A'..='Z').chain(['_', '$']).map(String::from);
    let dollars = letters.chain([String::new()]).map(|first| first + "$");
    let reserved = dollars.chain(('a'..='z').map(String::from)).map(Into::into).collect();
    let mangle = Some(MangleOptions { reserved, ..Default::default() });
    let options = MinifierOptions { mangle, compress: None, ..Default::default() };
    let mut program = parse(&allocator, &compressed)?;
    let mangled = Minifier::new(options).minify(&allocator, &mut program);
    EagerWrappers { half: compressed.len() / 2 }.visit_program(&mut program);
    Ok(print(&program, mangled.scoping))
}

fn parse<'a>(allocator: &'a Allocator, source: &'a str) -> Result<Program<'a>> {
    let parsed = Parser::new(allocator, source, SourceType::script()).parse();
    if let Some(error) = parsed.diagnostics.first() {
        bail!("the generated JavaScript does not parse: {error}");
    }
    Ok(parsed.program)
}

fn print(program: &Program, names: Option<Scoping>) -> String {
    Codegen::new().with_options(CodegenOptions::minify()).with_scoping(names).build(program).code
}

/// Names the parameters and variables of each innermost function after their places, with letters that
/// nothing else has. oxc picks other names in each function, so that like code does not compress alike.
struct LocalsByPlace {
    scoping: Scoping,
    is_innermost: bool,
}

impl LocalsByPlace {
    fn name(program: &Program) -> Scoping {
        let mut scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
        for symbol in scoping.symbol_ids().collect::<Vec<_>>() {
            if scoping.symbol_name(symbol).len() == 1 {
                scoping
                    .set_symbol_name(symbol, format!("short${}", symbol.index()).as_str().into());
            }
        }
        let mut locals = Self { scoping, is_innermost: false };
        locals.visit_program(program);
        locals.scoping
    }
}

impl<'a> Visit<'a> for LocalsByPlace {
    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        self.is_innermost = true;
        walk::walk_function(self, function, flags);
        if std::mem::take(&mut self.is_innermost) {
            let mut locals: Vec<_> = self.scoping.iter_bindings_in(function.scope_id()).collect();
            locals.sort();
            let (parameters, variables) =
                locals.split_at(function.params.items.len().min(locals.len()));
            let named = parameters.iter().zip('a'..'g').chain(variables.iter().zip('g'..='z'));
            for (local, letter) in named {
                self.scoping.set_symbol_name(*local, letter.to_string().as_str().into());
            }
        }
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        walk::walk_arrow_function_expression(self, arrow);
        self.is_innermost = false;
    }
}

/// Puts the functions that hold most of the code in parentheses. Browsers then compile them at first
/// sight, and do not have to read them a second time when they are called.
struct EagerWrappers {
    half: usize,
}

impl<'a> VisitMut<'a> for EagerWrappers {
    fn visit_function(&mut self, function: &mut Function<'a>, flags: ScopeFlags) {
        if function.span.size() as usize > self.half {
            function.pife = true;
            walk_mut::walk_function(self, function, flags);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_renamed_local_does_not_hide_an_outer_name() {
        let js = super::minify("let a = f(); g(function (x) { return x + a++; });").unwrap();
        assert!(js.contains("function(a){return a+") && !js.contains("a++"), "{js}");
    }
}
