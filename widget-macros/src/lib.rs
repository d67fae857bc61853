//! Macros that save typing. Use them through `widget-protocol` and `widget-core`.

mod data;
mod messages;
mod tool;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Lets a struct or enum cross the wire.
///
/// It derives `Clone`, `Debug`, `PartialEq`, `Serialize`, `Deserialize` and, on native targets
/// only, `JsonSchema`. `#[serde(...)]` and `#[schemars(...)]` attributes work as usual, and doc
/// comments become descriptions in the schema.
#[proc_macro_attribute]
pub fn data(options: TokenStream, item: TokenStream) -> TokenStream {
    parse_macro_input!(options as syn::parse::Nothing);
    data::expand(parse_macro_input!(item)).into()
}

/// Makes a struct the input of a tool, and does for it all that [`macro@data`] does.
///
/// The doc comment is the tool's description.
///
/// | Option | Meaning |
/// |---|---|
/// | `output = Type` | The result's data. Required |
/// | `hidden = Type` | Data for the widget alone, carried in the result's `_meta` |
/// | `name = "..."` | The default is the struct's name in snake case |
/// | `title = "..."` | A name for people |
/// | `widget = "..."` | The widget that shows the result |
/// | `after = Tool` | The tool whose data this one shows. The description says to call it first |
/// | `invoking = "..."`, `invoked = "..."` | What the host says while it runs, and after |
/// | `scopes = ["..."]` | The OAuth scopes that a caller must have |
/// | `anonymous` | On a server with sign-in, it may be called without |
/// | `repeatable` | The loop guard never refuses it |
/// | `read_only`, `destructive`, `idempotent`, `open_world` | MCP's annotations |
/// | `app_only`, `model_only` | Who may call it; both, by default |
#[proc_macro_attribute]
pub fn tool(options: TokenStream, item: TokenStream) -> TokenStream {
    let item: syn::DeriveInput = parse_macro_input!(item);
    // The struct is emitted even after a mistake, so that its users report no errors of their own.
    let tool = tool::expand(options.into(), &item).unwrap_or_else(syn::Error::into_compile_error);
    let data = data::expand(item);
    quote::quote!(#data #tool).into()
}

/// Compiles JSON message catalogues into a type for `use_messages`, with a method for each message.
///
/// `messages!(pub Text: "locales/en.json", "locales/es.json")` takes paths from the crate's root,
/// the default first. A file's name is its locale.
///
/// ```json
/// {
///   "greeting": "Hello, {name}",
///   "tasks_left": { "=0": "All done", "one": "{count} task left", "other": "{count} tasks left" }
/// }
/// ```
///
/// A method takes `count` first, and then the other placeholders in alphabetical order. A key or
/// placeholder that the default catalogue lacks is a compile error.
#[proc_macro]
pub fn messages(input: TokenStream) -> TokenStream {
    messages::expand(parse_macro_input!(input))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
