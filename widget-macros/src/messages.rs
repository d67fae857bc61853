//! `messages!`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use serde_json::Value;
use syn::{
    Error, Ident, LitStr, Token, Visibility,
    parse::{Parse, ParseStream},
    punctuated::Punctuated,
};

const COUNT: &str = "count";
const CATEGORIES: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

pub struct Input {
    visibility: Visibility,
    name: Ident,
    files: Punctuated<LitStr, Token![,]>,
}

impl Parse for Input {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (visibility, name) = (input.parse()?, input.parse()?);
        input.parse::<Token![:]>()?;
        Ok(Self { visibility, name, files: Punctuated::parse_terminated(input)? })
    }
}

#[derive(Debug, PartialEq)]
enum Part {
    Text(String),
    Placeholder(String),
}

#[derive(Debug, PartialEq)]
struct Message {
    is_plural: bool,
    forms: Vec<(String, Vec<Part>)>,
}

impl Message {
    /// In alphabetical order, so that rewording a message does not reorder its arguments.
    fn arguments(&self) -> BTreeSet<&str> {
        let names = self.forms.iter().flat_map(|(_, parts)| parts).filter_map(|part| match part {
            Part::Placeholder(name) => Some(name.as_str()),
            Part::Text(_) => None,
        });
        names.chain(self.is_plural.then_some(COUNT)).collect()
    }
}

type Catalogue = BTreeMap<String, Message>;

pub fn expand(Input { visibility, name, files }: Input) -> syn::Result<TokenStream> {
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mistake =
        |file: &LitStr, why: String| Error::new(file.span(), format!("{}: {why}", file.value()));
    let read = |file: &LitStr| {
        let text = std::fs::read_to_string(root.join(file.value())).map_err(|why| why.to_string());
        text.and_then(|text| parse(&text)).map_err(|why| mistake(file, why))
    };
    let first =
        files.first().ok_or(Error::new(name.span(), "list the catalogues, the default first"))?;
    let default = read(first)?;

    let catalogues = files.iter().map(|file| {
        let path = root.join(file.value());
        let locale = path.file_stem().unwrap_or_default().to_string_lossy().replace('_', "-");
        let entries = entries(&read(file)?, &default).map_err(|why| mistake(file, why))?;
        let path = path.to_string_lossy();
        Ok(quote! {{
            // Makes cargo build again when the file changes.
            const _: &[u8] = include_bytes!(#path);
            ::widget_core::catalogue::Catalogue { locale: #locale, entries: &[#(#entries),*] }
        }})
    });
    let catalogues = catalogues.collect::<syn::Result<Vec<_>>>()?;
    let methods = default
        .iter()
        .map(|(key, message)| method(key, message).map_err(|why| mistake(first, why)));
    let methods = methods.collect::<syn::Result<Vec<_>>>()?;

    Ok(quote! {
        #[derive(Clone, Copy)]
        #visibility struct #name(::widget_core::catalogue::Translator);

        impl ::widget_core::Messages for #name {
            const CATALOGUES: &'static [::widget_core::catalogue::Catalogue] = &[#(#catalogues),*];

            fn new(translator: ::widget_core::catalogue::Translator) -> Self {
                Self(translator)
            }
        }

        #[allow(dead_code)]
        impl #name { #(#methods)* }
    })
}

fn parse(text: &str) -> Result<Catalogue, String> {
    let entries: BTreeMap<String, Value> =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|why| why.to_string())?;
    let messages = entries.into_iter().map(|(key, value)| {
        let message = parse_message(value).map_err(|why| format!("`{key}`: {why}"))?;
        Ok((key, message))
    });
    messages.collect()
}

fn parse_message(value: Value) -> Result<Message, String> {
    let (is_plural, forms) = match value {
        Value::Object(forms) if forms.contains_key("other") => (true, forms.into_iter().collect()),
        Value::Object(_) => return Err("a plural needs an `other` form".into()),
        text => (false, BTreeMap::from([("other".to_owned(), text)])),
    };
    let forms = forms.into_iter().map(|(form, text)| {
        let is_exact = form.strip_prefix('=').is_some_and(|count| count.parse::<usize>().is_ok());
        if !is_exact && !CATEGORIES.contains(&form.as_str()) {
            return Err(format!(
                "`{form}` is not a count such as `=0`, or one of {}",
                CATEGORIES.join(", ")
            ));
        }
        Ok((form, parse_template(text.as_str().ok_or("a message must be text")?)?))
    });
    Ok(Message { is_plural, forms: forms.collect::<Result<_, _>>()? })
}

fn parse_template(mut rest: &str) -> Result<Vec<Part>, String> {
    let mut parts = Vec::new();
    while let Some(at) = rest.find(['{', '}']) {
        let (text, from_brace) = rest.split_at(at);
        let (brace, after) = from_brace.split_at(1);
        if let Some(after) = after.strip_prefix(brace) {
            parts.push(Part::Text([text, brace].concat()));
            rest = after;
        } else if let ("{", Some((name, after))) = (brace, after.split_once('}')) {
            parts.extend([Part::Text(text.into()), Part::Placeholder(name.trim().into())]);
            rest = after;
        } else {
            return Err(format!(
                "a `{brace}` has no partner; write `{brace}{brace}` for the character"
            ));
        }
    }
    parts.push(Part::Text(rest.into()));
    parts.retain(|part| *part != Part::Text(String::new()));
    Ok(parts)
}

fn entries(catalogue: &Catalogue, default: &Catalogue) -> Result<Vec<TokenStream>, String> {
    let entries = catalogue.iter().map(|(key, message)| {
        let original =
            default.get(key).ok_or(format!("`{key}` is not in the default catalogue"))?;
        let known = original.arguments();
        if let Some(unknown) = message.arguments().difference(&known).next() {
            return Err(format!(
                "`{key}` uses `{{{unknown}}}`, which the default catalogue does not"
            ));
        }
        let part = |part: &Part| match part {
            Part::Text(text) => quote!(::widget_core::catalogue::Part::Text(#text)),
            Part::Placeholder(name) if name == COUNT => {
                quote!(::widget_core::catalogue::Part::Count)
            }
            Part::Placeholder(name) => {
                let index = known.iter().filter(|it| **it != COUNT && **it < name.as_str()).count();
                quote!(::widget_core::catalogue::Part::Argument(#index))
            }
        };
        let forms = message.forms.iter().map(|(form, parts)| {
            let parts = parts.iter().map(part);
            quote!((#form, &[#(#parts),*]))
        });
        Ok(quote!((#key, &[#(#forms),*])))
    });
    entries.collect()
}

fn method(key: &str, message: &Message) -> Result<TokenStream, String> {
    let identifier = |name: &str| {
        let raw = format!("r#{}", name.to_snake_case());
        syn::parse_str::<Ident>(&raw)
            .map_err(|_| format!("`{name}` cannot be the name of a method or argument"))
    };
    let (name, mut arguments) = (identifier(key)?, message.arguments());
    let count = arguments.remove(COUNT).then(|| format_ident!("{COUNT}"));
    let arguments = arguments.into_iter().map(identifier).collect::<Result<Vec<_>, _>>()?;
    let count_value = count.as_ref().map_or(quote!(None), |count| quote!(Some(#count)));
    let count = count.iter();
    Ok(quote! {
        pub fn #name(self, #(#count: usize,)* #(#arguments: impl ::std::fmt::Display),*) -> String {
            self.0.translate(#key, #count_value, &[#(&#arguments),*])
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEFAULT: &str = "{\n  \"hi\": \"¡Hola, {name}! {{ok}}\",\n  \"n\": { \"=0\": \"-\", \"other\": \"{count}\" }\n}\n";

    #[test]
    fn a_bom_and_crlf_change_nothing() {
        let saved = format!("\u{feff}{}", DEFAULT.replace('\n', "\r\n"));
        assert_eq!(parse(&saved).unwrap(), parse(DEFAULT).unwrap());
    }

    #[test]
    fn mistakes_name_the_key_and_the_cause() {
        for (catalogue, complaint) in [
            (r#"{ "bye": "x" }"#, "`bye` is not in the default catalogue"),
            (
                r#"{ "hi": "{nombre}" }"#,
                "`hi` uses `{nombre}`, which the default catalogue does not",
            ),
            (r#"{ "hi": { "other": "x" } }"#, "`hi` uses `{count}`"),
            (r#"{ "hi": "{name" }"#, "`hi`: a `{` has no partner"),
            (r#"{ "n": { "one": "x" } }"#, "`n`: a plural needs an `other` form"),
            (r#"{ "n": { "several": "x", "other": "y" } }"#, "`n`: `several` is not a count"),
            (r#"{ "n": 1 }"#, "`n`: a message must be text"),
            ("{\n,", "line 2"),
        ] {
            let error = parse(catalogue).and_then(|it| entries(&it, &parse(DEFAULT)?)).unwrap_err();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
