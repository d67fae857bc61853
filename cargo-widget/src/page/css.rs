//! A stylesheet, made compact and safe to put in a `<style>`.

use std::{fmt::Write, io::ErrorKind, path::Path};

use anyhow::{Context, Result, bail};
use cssparser::{ParseError, Parser, ToCss, Token, TokenSerializationType};

/// Gives nothing for a file that does not exist: a widget need not have styles.
pub fn read(path: &Path) -> Result<String> {
    match std::fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        read => compact(&read.context("it must be a readable UTF-8 file")?),
    }
}

pub fn compact(source: &str) -> Result<String> {
    let mut parser = Parser::new(source.trim_start_matches('\u{feff}'));
    let mut css = String::new();
    write_tokens(&mut parser, false, &mut css)?;
    Ok(css)
}

/// With `takes_url`, a string that comes first is an address.
fn write_tokens(parser: &mut Parser, mut takes_url: bool, css: &mut String) -> Result<()> {
    let (mut gap, mut previous) = (false, TokenSerializationType::Nothing);
    loop {
        let (start, line) = (parser.position(), parser.current_source_location().line + 1);
        let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else {
            return Ok(());
        };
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
            Token::UnquotedUrl(url) => refuse_local_file(url, line)?,
            Token::QuotedString(url) if takes_url => refuse_local_file(url, line)?,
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

        takes_url = matches!(&token, Token::AtKeyword(name) | Token::Function(name)
            if name.eq_ignore_ascii_case("import") || name.eq_ignore_ascii_case("url"));
        let close = match token {
            Token::Function(_) | Token::ParenthesisBlock => ')',
            Token::SquareBracketBlock => ']',
            Token::CurlyBracketBlock => '}',
            _ => continue,
        };
        let mut nested = Ok(());
        _ = parser.parse_nested_block(|parser| {
            nested = write_tokens(parser, std::mem::take(&mut takes_url), css);
            Ok::<_, ParseError<()>>(())
        });
        nested?;
        css.push(close);
        previous = TokenSerializationType::Other;
    }
}

fn refuse_local_file(url: &str, line: u32) -> Result<()> {
    let url = url.to_ascii_lowercase();
    if !["data:", "https:", "http:", "#"].iter().any(|start| url.starts_with(start)) {
        bail!(
            "line {line}: a page is one file, and cannot load `{url}`. \
             Inline it as a data: URL, or serve it from a declared `resource_domain`"
        );
    }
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
    use super::compact;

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
    fn names_the_line_of_a_file_that_the_page_cannot_load() {
        for css in ["\na { b: url(x.png) }", "\na { b: URL( 'x.png' ) }", "\n@import 'x.png';"] {
            let error = compact(css).unwrap_err().to_string();
            assert!(error.starts_with("line 2: ") && error.contains("`x.png`"), "{error}");
        }
        assert!(compact("a { b: url(data:image/png;base64,AA==); c: 'x.png' }").is_ok());
    }
}
