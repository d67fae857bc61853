//! `#[tool]`.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Expr, Fields, Lit, LitStr, Type, parse::Parser, parse_quote};

const OPTIONS: &str = "expected one of `output`, `hidden`, `name`, `title`, `widget`, `after`, \
                       `invoking`, `invoked`, `read_only`, `destructive`, `idempotent`, \
                       `open_world`, `app_only`, `model_only`, `scopes`, `anonymous`, `repeatable`";

/// ChatGPT's limit.
const MAX_STATUS_CHARS: usize = 64;

pub fn expand(options: TokenStream, item: &DeriveInput) -> syn::Result<TokenStream> {
    let ident = &item.ident;
    let mut name = ident.to_string().to_snake_case();
    let mut output: Option<Type> = None;
    let mut hidden: Type = parse_quote!(());
    let mut info = Vec::new();

    let parser = syn::meta::parser(|option| {
        let key = option.path.require_ident()?;
        match key.to_string().as_str() {
            "output" => output = Some(option.value()?.parse()?),
            "hidden" => hidden = option.value()?.parse()?,
            "name" => name = option.value()?.parse::<LitStr>()?.value(),
            "after" => {
                let first: Type = option.value()?.parse()?;
                info.push(quote!(after: Some(<#first as ::widget_protocol::Tool>::NAME)));
            }
            "scopes" => {
                let scopes: syn::ExprArray = option.value()?.parse()?;
                info.push(quote!(scopes: &#scopes));
            }
            "title" | "widget" | "invoking" | "invoked" => {
                let text: LitStr = option.value()?.parse()?;
                if key.to_string().starts_with("invok")
                    && text.value().chars().count() > MAX_STATUS_CHARS
                {
                    let message =
                        format!("a status text may have at most {MAX_STATUS_CHARS} characters");
                    return Err(Error::new(text.span(), message));
                }
                info.push(quote!(#key: Some(#text)));
            }
            "read_only" | "destructive" | "idempotent" | "open_world" | "anonymous"
            | "repeatable" => {
                info.push(quote!(#key: true));
            }
            "app_only" => info.push(quote!(visibility: ::widget_protocol::Visibility::AppOnly)),
            "model_only" => info.push(quote!(visibility: ::widget_protocol::Visibility::ModelOnly)),
            _ => return Err(option.error(OPTIONS)),
        }
        Ok(())
    });
    parser.parse2(options)?;

    let mistake = |message| Error::new(ident.span(), message);
    let output =
        output.ok_or_else(|| mistake("name the result's type: `#[tool(output = ...)]`"))?;
    if !matches!(&item.data, Data::Struct(data) if matches!(data.fields, Fields::Named(_))) {
        return Err(mistake("a tool's input is a struct with named fields; write `{}` for none"));
    }
    let description = doc_comment(item);
    if description.is_empty() {
        return Err(mistake("add a doc comment: it tells the model when to call this tool"));
    }

    Ok(quote! {
        impl ::widget_protocol::Tool for #ident {
            const NAME: &'static str = #name;
            const INFO: ::widget_protocol::ToolInfo = ::widget_protocol::ToolInfo {
                #(#info,)*
                ..::widget_protocol::ToolInfo::new(#description)
            };
            type Output = #output;
            type Hidden = #hidden;
        }
    })
}

fn doc_comment(item: &DeriveInput) -> String {
    let lines = item.attrs.iter().filter(|it| it.path().is_ident("doc")).filter_map(|attribute| {
        match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().into()),
            _ => None,
        }
    });
    lines.collect::<Vec<String>>().join("\n").trim().into()
}
