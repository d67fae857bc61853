//! `#[tool]`.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Fields, LitStr, Type, parse::Parser, parse_quote};

use crate::{doc_comment, sides};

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
    let description = doc_comment(&item.attrs);
    if description.is_empty() {
        return Err(mistake("add a doc comment: it tells the model when to call this tool"));
    }

    let may_be_object = !is_never_an_object(&output);
    let on_server = sides::on_server();
    Ok(quote! {
        #on_server
        ::widget_protocol::inventory::submit! {
            ::widget_protocol::Registration(::widget_protocol::KnownTool::of::<#ident>)
        }

        impl ::widget_protocol::Tool for #ident {
            const NAME: &'static str = ::widget_protocol::marked!("tool", #name);
            const NAME_IN_VIEW: &'static str = ::widget_protocol::marked!("view", #name);
            const INFO: ::widget_protocol::ToolInfo = ::widget_protocol::ToolInfo {
                #(#info,)*
                ..::widget_protocol::ToolInfo::new(#description)
            };
            const OUTPUT_MAY_BE_OBJECT: bool = #may_be_object;
            type Output = #output;
            type Hidden = #hidden;
        }
    })
}

/// Our server serves only objects. It finds the cases that an alias hides, at its start.
fn is_never_an_object(output: &Type) -> bool {
    const NAMES: &str = "BTreeSet HashSet Option String Vec VecDeque bool char f32 f64 \
                         i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
    match output {
        Type::Array(_) | Type::Tuple(_) => true,
        Type::Path(named) => named
            .path
            .segments
            .last()
            .is_some_and(|last| NAMES.split_whitespace().any(|name| last.ident == name)),
        _ => false,
    }
}
