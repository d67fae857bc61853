//! Takes from wasm-bindgen's JavaScript the part that a module's imports reach.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use oxc::{
    allocator::Allocator,
    parser::Parser,
    span::{GetSpan, SourceType},
};

const ATTACH: &str = "__wbg_set_wasm";

const CATCHING: &str = "const catching = (run) => (...all) => handleError(run, all);";

const EDITS: [(&str, &str); 4] = [
    // Leptos formats a `JsValue` only for its panics, and the full formatter is a tenth of the glue.
    (
        "= debugString(",
        "= ((it) => { try { return it instanceof Error ? `${it}` : JSON.stringify(it) ?? `${it}` } catch { return typeof it } })(",
    ),
    // wasm-bindgen copies text in a character at a time, which is slow for a long one. It has this other way.
    ("if (realloc === undefined) {", "if (realloc === undefined || arg.length > 256) {"),
    // Every browser that can inflate the page has these, so the minifier may drop their stand-ins.
    ("typeof FinalizationRegistry === 'undefined'", "false"),
    ("'encodeInto' in cachedTextEncoder", "true"),
];

/// A top-level declaration, with the plain statements that follow it and set it up.
struct Item {
    name: String,
    source: String,
}

pub struct Glue(Vec<Item>);

impl Glue {
    pub fn parse(source: &str) -> Result<Self> {
        let source =
            &EDITS.iter().fold(source.to_owned(), |source, (old, new)| source.replace(old, new));
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, source, SourceType::mjs()).parse();
        ensure!(parsed.diagnostics.is_empty(), "wasm-bindgen's JavaScript does not parse");
        let mut items: Vec<Item> = Vec::new();
        for statement in &parsed.program.body {
            let source = statement.span().source_text(source);
            let source = source.strip_prefix("export ").unwrap_or(source);
            let mut words = words(source);
            match (words.next(), words.next(), items.last_mut()) {
                (Some("import"), ..) => anyhow::bail!("a page loads no modules, but has: {source}"),
                (Some("function" | "class" | "const" | "let"), Some(name), _) => {
                    items.push(Item { name: name.into(), source: source.into() });
                }
                (.., Some(item)) => item.source += &format!("\n{source}"),
                (.., None) => anyhow::bail!("wasm-bindgen's JavaScript starts with: {source}"),
            }
        }
        Ok(Self(items))
    }

    /// Every word in the code that `roots` need. Words stand in for scopes, and err toward keeping.
    pub fn words_reached_from<'a>(&'a self, roots: &'a [String]) -> HashSet<&'a str> {
        let mut reached = HashSet::new();
        let mut next: Vec<&str> = roots.iter().map(String::as_str).chain([ATTACH]).collect();
        while let Some(word) = next.pop() {
            if reached.insert(word)
                && let Some(item) = self.0.iter().find(|item| item.name == word)
            {
                next.extend(words(&item.source));
            }
        }
        reached
    }

    /// An expression of the loader's `Glue` type.
    pub fn for_imports(&self, imports: &[String]) -> Result<String> {
        let function = |import: &String| {
            let item = self.0.iter().find(|item| item.name == *import).with_context(|| {
                format!(
                    "the module imports `{import}`, which a browser does not have. \
                     Look for a dependency that needs C code or WASI"
                )
            })?;
            as_arrow(&item.source).with_context(|| format!("wasm-bindgen wrote: {}", item.source))
        };
        let functions = imports.iter().map(function).collect::<Result<Vec<_>>>()?.join(",\n");
        let reached = self.words_reached_from(imports);
        let helpers = self
            .0
            .iter()
            .filter(|it| reached.contains(it.name.as_str()) && !imports.contains(&it.name));
        let helpers = helpers.map(|item| item.source.as_str()).collect::<Vec<_>>().join("\n");
        Ok(format!(
            "(() => {{\n{CATCHING}\n{helpers}\nreturn {{ imports: [{functions}], attach: {ATTACH} }};\n}})()"
        ))
    }
}

/// An import's declaration as an expression. The glue is not compressed, and this is a third shorter.
fn as_arrow(declaration: &str) -> Option<String> {
    let arrow = |function: &str| {
        let (parameters, body) = function.split_once('(')?.1.split_once(')')?;
        Some(format!("({parameters}) => {body}"))
    };
    match declaration.split_once("() { return handleError(") {
        Some((_, inner)) => {
            Some(format!("catching({})", arrow(inner.rsplit_once(", arguments)")?.0)?))
        }
        None => arrow(declaration),
    }
}

fn words(source: &str) -> impl Iterator<Item = &str> {
    source.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').filter(|it| !it.is_empty())
}
