//! One ASCII-only HTML file that fetches nothing.
//!
//! Hosts edit pages as strings: they splice after the first `<head`, decode as Latin-1, and pass
//! them through `String.replace`. So past the markup here, a page has no tag, comment or `$` pattern.

pub mod css;
pub mod minify;
mod pack;

use std::fmt::Write;

use anyhow::Result;

use serde_json::Value;

const LOADER: &str = concat!(include_str!("last-resort.js"), include_str!("loader.js"));
const BASE_CSS: &str = include_str!("base.css");

pub struct Parts<'a> {
    pub name: &'a str,
    pub config: &'a Value,
    pub css: &'a str,
    pub glue: &'a str,
    pub memory: &'a [u8],
    pub memory_offset: usize,
    pub wasm: &'a [u8],
    pub js: Option<&'a str>,
}

pub fn assemble(parts: &Parts) -> Result<String> {
    let Parts { name, css, glue, memory_offset, .. } = parts;
    let base_css = css::compact(BASE_CSS)?;
    let loader = escape(&minify::minify(&format!("{LOADER}\nload({glue}, {memory_offset});"))?, "");
    let config = escape(&parts.config.to_string(), "<$");

    let payloads = [
        ("memory", Some(parts.memory)),
        ("wasm", Some(parts.wasm)),
        ("js", parts.js.map(str::as_bytes)),
    ];
    let blocks = std::thread::scope(|scope| {
        let packing =
            payloads.map(|(id, bytes)| scope.spawn(move || bytes.map(|it| block(id, it))));
        let packed =
            packing.into_iter().filter_map(|it| it.join().expect("packing does not panic"));
        packed.collect::<Result<String>>()
    })?;

    Ok(format!(
        "<!DOCTYPE html><html><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\
         <title>{name}</title><style>@layer base{{{base_css}}}</style><style>{css}</style>\
         </head><body><div id=\"widget\"></div>\
         <script type=\"application/json\" id=\"widget-config\">{config}</script>\
         {blocks}<script>{loader}</script></body></html>"
    ))
}

/// A payload, deflated, in a script element that the browser does not parse.
fn block(id: &str, bytes: &[u8]) -> Result<String> {
    let text = pack::pack(bytes)?;
    Ok(format!("<script type=\"text/plain\" id=\"widget-{id}\">{text}</script>"))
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
        let html = assemble(&Parts {
            name: "w",
            config: &config,
            css: &css,
            glue: "{ imports: [() => 'é🎲</script>'] }",
            memory: awkward.as_bytes(),
            memory_offset: 0,
            wasm: b"",
            js: Some(awkward),
        })
        .unwrap();

        assert!(html.is_ascii());
        let counts = ["<head", "</style", "</script", "<!--", "$&", "$'", "$`", "$$"]
            .map(|text| html.matches(text).count());
        assert_eq!(counts, [1, 2, 5, 0, 0, 0, 0, 0]);
        let (_, block) = html.split_once("widget-config\">").unwrap();
        let (block, _) = block.split_once('<').unwrap();
        assert_eq!(serde_json::from_str::<Value>(block).unwrap(), config);
    }
}
