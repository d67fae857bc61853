//! `#[data]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DeriveInput, parse_quote};

pub fn expand(mut item: DeriveInput) -> TokenStream {
    gate_schema_attributes(&mut item.attrs);
    match &mut item.data {
        Data::Struct(data) => gate_fields(&mut data.fields),
        Data::Enum(data) => data.variants.iter_mut().for_each(|variant| {
            gate_schema_attributes(&mut variant.attrs);
            gate_fields(&mut variant.fields);
        }),
        Data::Union(_) => {}
    }
    quote! {
        #[derive(Clone, Debug, PartialEq)]
        #[derive(::widget_protocol::serde::Serialize, ::widget_protocol::serde::Deserialize)]
        #[serde(crate = "::widget_protocol::serde")]
        #[cfg_attr(
            not(target_arch = "wasm32"),
            derive(::widget_protocol::schemars::JsonSchema),
            schemars(crate = "::widget_protocol::schemars")
        )]
        #item
    }
}

fn gate_fields(fields: &mut syn::Fields) {
    fields.iter_mut().for_each(|field| gate_schema_attributes(&mut field.attrs));
}

/// On wasm there is no `JsonSchema` derive to take these attributes.
fn gate_schema_attributes(attributes: &mut [Attribute]) {
    for attribute in attributes.iter_mut().filter(|it| it.path().is_ident("schemars")) {
        let meta = &attribute.meta;
        *attribute = parse_quote!(#[cfg_attr(not(target_arch = "wasm32"), #meta)]);
    }
}
