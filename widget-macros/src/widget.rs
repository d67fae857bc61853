//! `#[widget]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Expr, ItemMod, Path, Type, parse::Parser};

use crate::{doc_comment, sides};

const OPTIONS: &str = "expected one of `view`, `tools`, `border`, `display_modes`, `language`, \
                       `origin`, `permission`, `connect_domain`, `resource_domain`, \
                       `frame_domain`, `redirect_domain`, `tool`, `view_tool`, `with`";

pub fn expand(options: TokenStream, module: &ItemMod) -> syn::Result<TokenStream> {
    let (mut view, mut contracts) = (None::<Path>, Vec::<Path>::new());
    // Each is an expression that adds to `widget`.
    let mut steps = Vec::new();

    let parser = syn::meta::parser(|option| {
        let key = option.path.require_ident()?;
        match key.to_string().as_str() {
            "view" => view = Some(option.value()?.parse()?),
            "tools" => contracts.push(option.value()?.parse()?),
            "tool" | "view_tool" => {
                let tool: Type = option.value()?.parse()?;
                steps.push(quote!(widget.#key::<#tool>()));
            }
            "with" => {
                let function: Path = option.value()?.parse()?;
                steps.push(quote!(#function(widget)));
            }
            "display_modes" => {
                let modes: Expr = option.value()?.parse()?;
                steps.push(quote!(widget.#key(&#modes)));
            }
            "border" | "language" | "origin" | "permission" | "connect_domain"
            | "resource_domain" | "frame_domain" | "redirect_domain" => {
                let value: Expr = option.value()?.parse()?;
                steps.push(quote!(widget.#key(#value)));
            }
            _ => return Err(option.error(OPTIONS)),
        }
        Ok(())
    });
    parser.parse2(options)?;

    let name = &module.ident;
    let mistake = |message| Error::new(name.span(), message);
    let view =
        view.ok_or_else(|| mistake("name the component to show: `#[widget(view = ...)]`"))?;
    let description = doc_comment(&module.attrs).replace('\n', " ");
    if description.is_empty() {
        return Err(mistake("add a doc comment: it tells the model what the user sees"));
    }

    let (in_view, on_server) = (sides::in_view(), sides::on_server());
    Ok(quote! {
        #in_view
        #module

        #in_view
        fn main() {
            ::widget_core::mount(#name::#view);
        }

        #on_server
        fn main() {
            // Naming a contract also links it, and so registers its tools.
            #[allow(unused_imports)]
            use {::widget_protocol::{Permission::*, wire::DisplayMode::*}, #(#contracts::*),*};
            let widget = ::widget_protocol::Widget::new(#description);
            #(let widget = #steps;)*
            widget.with_contract().export();
        }
    })
}
