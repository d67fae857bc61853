//! An app's crate is compiled twice: for wasm as its views, and natively as its server.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Item;

pub fn in_view() -> TokenStream {
    quote!(#[cfg(target_arch = "wasm32")])
}

pub fn on_server() -> TokenStream {
    quote!(#[cfg(not(target_arch = "wasm32"))])
}

pub fn server_only(item: &Item) -> TokenStream {
    let (in_view, on_server) = (in_view(), on_server());
    // Testing the views builds every binary for wasm, and each must have a `main`.
    let is_main = matches!(item, Item::Fn(function) if function.sig.ident == "main");
    let stand_in = is_main.then(|| quote!(#in_view fn main() {}));
    quote!(#on_server #item #stand_in)
}
