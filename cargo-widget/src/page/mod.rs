//! One ASCII-only HTML file that fetches nothing.
//!
//! Hosts edit pages as strings: they splice after the first `<head`, decode as Latin-1, and pass
//! them through `String.replace`. So past the markup here, a page has no tag, comment or `$` pattern.

pub mod css;
pub mod minify;
mod pack;

use std::fmt::Write;

use anyhow::Result;

pub use pack::Effort;
use rayon::prelude::*;
use serde_json::Value;

const LOADER: &str = concat!(include_str!("stand-by.js"), include_str!("loader.js"));
const BASE_CSS: &str = include_str!("base.css");

const STYLE: &str = "<style id=\"widget-style\">";

/// What a compiled module becomes.
pub struct Program<'a> {
    pub glue: &'a str,
    pub memory: &'a [u8],
    pub memory_offset: usize,
    pub wasm: &'a [u8],
    pub js: Option<&'a str>,
}

/// What a page says of its widget.
pub struct Head {
    pub name: String,
    pub language: String,
    pub config: Value,
}

/// The payloads and their loader. This is the slow part of a page, and changes only with the code.
pub fn scripts(program: &Program, effort: Effort) -> Result<String> {
    let Program { glue, memory_offset, .. } = program;
    let has_js = program.js.is_some();
    let source =
        format!("const HAS_JS_ENGINE = {has_js};\n{LOADER}\nload({glue}, {memory_offset});");
    let loader = escape(&minify::minify(&source)?, "");
    let payloads = [
        ("memory", Some(program.memory)),
        ("wasm", Some(program.wasm)),
        ("js", program.js.map(str::as_bytes)),
    ];
    // A browser does not parse a script of this type.
    let block =
        |(id, bytes): (&str, Option<&[u8]>)| {
            Some(pack::pack(bytes?, effort).map(|text| {
                format!("<script type=\"text/plain\" id=\"widget-{id}\">{text}</script>")
            }))
        };
    let blocks: String = payloads.into_par_iter().filter_map(block).collect::<Result<_>>()?;
    Ok(format!("{blocks}<script>{loader}</script>"))
}

pub fn assemble(
    Head { name, language, config }: &Head,
    css: &str,
    scripts: &str,
) -> Result<String> {
    let (base_css, config) = (css::compact(BASE_CSS)?, escape(&config.to_string(), "<$"));
    Ok(format!(
        "<!DOCTYPE html><html lang=\"{language}\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\
         <title>{name}</title><style>@layer base{{{base_css}}}</style>{STYLE}{css}</style>\
         </head><body><div id=\"widget\"></div>\
         <script type=\"application/json\" id=\"widget-config\">{config}</script>\
         {scripts}</body></html>"
    ))
}

/// One of our pages, with other scripts.
pub fn rescripted(html: &str, scripts: &str) -> Option<String> {
    Some([html.split_once("<script type=\"text/plain\"")?.0, scripts, "</body></html>"].concat())
}

/// One of our pages, with another stylesheet.
pub fn restyled(html: &str, css: &str) -> Option<String> {
    let (before, rest) = html.split_once(STYLE)?;
    Some([before, STYLE, css, &rest[rest.find("</style>")?..]].concat())
}

/// Writes what is not ASCII, and the characters in `also`, as the `\uXXXX` of JSON and JavaScript.
fn escape(source: &str, also: &str) -> String {
    let mut escaped = String::new();
    for c in source.chars() {
        if c.is_ascii() && !also.contains(c) {
            escaped.push(c);
        } else {
            c.encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|unit| _ = write!(escaped, "\\u{unit:04x}"));
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn awkward_text_cannot_break_out_of_the_page() {
        let awkward = "</script></style><!-- <head> $& $' é 🎲";
        let config = json!({ "text": awkward });
        let css = css::compact(&format!("a::after {{ content: \"{awkward}\" }}")).unwrap();
        let program = Program {
            glue: "{ imports: [() => 'é🎲</script>'] }",
            memory: awkward.as_bytes(),
            memory_offset: 0,
            wasm: b"",
            js: Some(awkward),
        };
        let head = Head { name: "w".into(), language: "en".into(), config: config.clone() };
        let html = assemble(&head, &css, &scripts(&program, Effort::Most).unwrap()).unwrap();

        assert!(html.is_ascii());
        let counts = ["<head", "</style", "</script", "<!--", "$&", "$'", "$`", "$$"]
            .map(|text| html.matches(text).count());
        assert_eq!(counts, [1, 2, 5, 0, 0, 0, 0, 0]);
        let (_, block) = html.split_once("widget-config\">").unwrap();
        let (block, _) = block.split_once('<').unwrap();
        assert_eq!(serde_json::from_str::<Value>(block).unwrap(), config);
    }
}
