//! A stylesheet with all that it imports and shows, made compact and safe to put in a `<style>`.

mod files;

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use cssparser::{ParseError, Parser, ToCss, Token, TokenSerializationType};

pub use self::files::picture_type;
use self::files::{Files, is_local};

/// Gives nothing for a file that does not exist: a widget need not have styles.
pub fn read(path: &Path) -> Result<String> {
    if path.exists() { Files::default().with_sheet(path, inline) } else { Ok(String::new()) }
}

/// The files that [`read`] depends on.
pub fn sources(path: &Path) -> Vec<PathBuf> {
    let mut files = Files::default();
    _ = files.with_sheet(path, inline);
    files.asked_for
}

pub fn compact(source: &str) -> Result<String> {
    inline(source, &mut Files::default())
}

fn inline(source: &str, files: &mut Files) -> Result<String> {
    let mut parser = Parser::new(source.trim_start_matches('\u{feff}'));
    let mut css = String::new();
    write_tokens(&mut parser, false, files, &mut css)?;
    Ok(css)
}

/// With `takes_url`, each string is an address.
fn write_tokens(
    parser: &mut Parser,
    takes_url: bool,
    files: &mut Files,
    css: &mut String,
) -> Result<()> {
    let (mut gap, mut previous) = (false, TokenSerializationType::Nothing);
    loop {
        let (start, line) = (parser.position(), parser.current_source_location().line + 1);
        let Ok(mut token) = parser.next_including_whitespace_and_comments().cloned() else {
            return Ok(());
        };
        let failed = |url: &str| format!("line {line}: cannot load `{url}`");
        match &token {
            Token::WhiteSpace(_) => {
                gap = !css.is_empty()
                    && !css.ends_with(['{', '}', ';', ','])
                    && (!css.ends_with(':') || css.ends_with("\\:"));
                continue;
            }
            Token::Comment(_) | Token::CDO | Token::CDC => continue,
            token if token.is_parse_error() => {
                bail!("line {line}: cannot read `{}`", parser.slice_from(start).trim());
            }
            Token::AtKeyword(name) if name.eq_ignore_ascii_case("import") => {
                let url = parser.expect_url_or_string().ok();
                let url =
                    url.with_context(|| format!("line {line}: `@import` needs an address"))?;
                import(&url, parser, files, css).with_context(|| failed(&url))?;
                (gap, previous) = (false, TokenSerializationType::Nothing);
                continue;
            }
            Token::UnquotedUrl(url) if is_local(url) => {
                token = Token::UnquotedUrl(files.picture(url).with_context(|| failed(url))?.into());
            }
            Token::QuotedString(url) if takes_url && is_local(url) => {
                token =
                    Token::QuotedString(files.picture(url).with_context(|| failed(url))?.into());
            }
            _ => {}
        }
        // `<` compares in a media query, and must never start a tag.
        let kind = token.serialization_type();
        let could_be_tag = css.ends_with('<') && token != Token::Delim('=');
        let needs_no_gap = matches!(token, Token::CurlyBracketBlock | Token::Comma);
        if std::mem::take(&mut gap) && !needs_no_gap
            || could_be_tag
            || previous.needs_separator_when_before(kind)
        {
            css.push(' ');
        }
        previous = kind;
        match &token {
            // These are written afresh, which settles their escapes and line ends.
            Token::QuotedString(_) | Token::UnquotedUrl(_) => {
                push_escaped(&token.to_css_string(), "<$", css)
            }
            Token::Ident(_) | Token::IDHash(_) => push_escaped(&token.to_css_string(), "", css),
            _ => push_escaped(parser.slice_from(start), "", css),
        }

        let is_of_urls = matches!(&token, Token::Function(name)
            if ["url", "image-set"].iter().any(|it| name.eq_ignore_ascii_case(it)));
        let close = match token {
            Token::Function(_) | Token::ParenthesisBlock => ')',
            Token::SquareBracketBlock => ']',
            Token::CurlyBracketBlock => '}',
            _ => continue,
        };
        let mut nested = Ok(());
        _ = parser.parse_nested_block(|parser| {
            nested = write_tokens(parser, is_of_urls, files, css);
            Ok::<_, ParseError<()>>(())
        });
        nested?;
        css.push(close);
        previous = TokenSerializationType::Other;
    }
}

/// Writes a local stylesheet in the place of its `@import`, or else the start of that rule as it was.
fn import(url: &str, rest: &mut Parser, files: &mut Files, css: &mut String) -> Result<()> {
    if !is_local(url) {
        // Browsers would ignore it without a word.
        ensure!(!files.has_imported, "an import from the network must come before local ones");
        css.push_str("@import ");
        push_escaped(&Token::QuotedString(url.into()).to_css_string(), "<$", css);
        return Ok(());
    }
    ensure!(
        rest.is_exhausted() || rest.expect_semicolon().is_ok(),
        "a local import takes no conditions. Put `@media` or `@layer` inside that file"
    );
    *css += &files.with_sheet(&files.path_of(url)?, inline)?;
    files.has_imported = true;
    Ok(())
}

fn push_escaped(text: &str, also: &str, css: &mut String) {
    for c in text.chars() {
        if c.is_ascii() && !also.contains(c) {
            css.push(c);
        } else {
            _ = write!(css, "\\{:x} ", u32::from(c));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::{compact, read};

    /// The first file's styles, or the error.
    fn bundled(files: &[(&str, &str)]) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("shared")).unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        read(&folder.path().join(files[0].0)).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn keeps_meaning() {
        let css = "/* c */ a :hover , .é b {\n  margin: 0 -1.50px;\n  content: '✓  x';\n}\n\
                   @media (1px <= width) and (width<9px) { a/**/.b { top: calc(1px + 2px) } }";
        assert_eq!(
            compact(css).unwrap(),
            "a :hover,.\\e9  b{margin:0 -1.50px;content:\"\\2713   x\";}\
             @media (1px <= width) and (width< 9px){a.b{top:calc(1px + 2px)}}"
        );
    }

    #[test]
    fn a_bom_and_crlf_change_nothing() {
        let clean = "a {\n  content: 'x\\\ny';\n}\n";
        let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        assert_eq!(compact(&saved).unwrap(), compact(clean).unwrap());
    }

    #[test]
    fn imports_and_pictures_go_inside() {
        let sheet = "@import url(https://a.example/b.css) print;\n@IMPORT 'shared/b.css';\n\
                     a { b: url(data:,); c: 'x.png'; d: URL( 'shared/é.PNG?1' ) }";
        let shared = "\u{feff}b {\r\n  c: url(%C3%A9.PNG#x);\r\n}\r\n";
        assert_eq!(
            bundled(&[("a.css", sheet), ("shared/b.css", shared), ("shared/é.PNG", "PNG")])
                .unwrap(),
            "@import \"https://a.example/b.css\" print;b{c:url(data:image/png;base64,UE5H#x);}\
             a{b:url(data:,);c:\"x.png\";d:URL( \"data:image/png;base64,UE5H\")}"
        );
    }

    #[test]
    fn names_the_line_and_the_cause_of_what_cannot_go_inside() {
        for (sheet, cause) in [
            ("a { b: url(x.png) }", "`x.png`: No such file"),
            ("a { b: image-set('data:,' 1x, 'x.png' 2x) }", "`x.png`: No such file"),
            ("a { b: url(/x.png) }", "this stylesheet's folder"),
            ("a { b: url('b.css') }", "only pictures"),
            ("@font-face { src: url(x.woff2) }", "hosts block fonts"),
            ("@import 'b.css' print;", "no conditions"),
            ("@import 'shared/../a.css';", "imports itself"),
            ("@import 'b.css'; @import 'https://a.example';", "before local ones"),
        ] {
            let error = bundled(&[("a.css", &format!("\n{sheet}")), ("b.css", "")]).unwrap_err();
            assert!(error.starts_with("line 2: ") && error.contains(cause), "{error}");
        }
    }

    #[test]
    fn imports_that_double_at_each_step_are_refused() {
        let file = |n: u32| (format!("{n}.css"), format!("@import '{}.css';", n + 1).repeat(2));
        let files: Vec<_> = (0..40).map(file).chain([("40.css".into(), String::new())]).collect();
        let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
        assert!(bundled(&files).unwrap_err().ends_with("over 8 MiB"));
    }
}
