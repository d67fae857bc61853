//! Macros that save typing. Use them through `widget-protocol` and `widget-core`.

mod data;
mod messages;
mod sides;
mod tool;
mod widget;

use proc_macro::TokenStream;
use syn::{Attribute, Expr, Lit, parse_macro_input};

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

/// Makes a binary a widget. Put it on the module that holds the view, in the binary's `main.rs`.
///
/// ```ignore
/// /// A die showing the roll, with a button to roll it again.
/// #[widget_protocol::widget(view = Dice, tools = dice::tools, border = true)]
/// mod view;
/// ```
///
/// It writes `main`, and compiles the module only for wasm. The doc comment tells the model what the
/// user sees. The bundler finds the widget's tools by itself: they are those that the view uses or
/// serves, those whose `widget` is this one, and those that they name in `after`.
///
/// | Option | Meaning |
/// |---|---|
/// | `view = Component` | The component to show, from the module. Required |
/// | `tools = path` | The module that defines the tools |
/// | `border = true` | Whether the host should draw a border |
/// | `display_modes = [Inline, Fullscreen]` | The modes that the view supports. It opens in the first |
/// | `connect_domain`, `resource_domain`, `frame_domain`, `redirect_domain` | An origin that the view may use in that way. Repeat it for more |
/// | `permission = Camera` | A permission to ask for. Repeat it for more |
/// | `language = "..."`, `origin = "..."` | As the methods of `Widget` with these names |
/// | `tool = Type`, `view_tool = Type` | A further tool, such as one whose `impl Tool` is written by hand |
/// | `with = function` | A function from `Widget` to `Widget`, for whatever must be computed |
#[proc_macro_attribute]
pub fn widget(options: TokenStream, item: TokenStream) -> TokenStream {
    // With a `main`, a mistake is the only error.
    let failed = |error: syn::Error| {
        let error = error.into_compile_error();
        quote::quote!(#error fn main() {})
    };
    widget::expand(options.into(), &parse_macro_input!(item)).unwrap_or_else(failed).into()
}

/// Compiles an item only for the server, such as the module of handlers or the server's `main`.
#[proc_macro_attribute]
pub fn server_only(options: TokenStream, item: TokenStream) -> TokenStream {
    parse_macro_input!(options as syn::parse::Nothing);
    sides::server_only(&parse_macro_input!(item)).into()
}

/// Compiles an item only for views, such as a module of components that several widgets share.
#[proc_macro_attribute]
pub fn view_only(options: TokenStream, item: TokenStream) -> TokenStream {
    parse_macro_input!(options as syn::parse::Nothing);
    TokenStream::from_iter([sides::in_view().into(), item])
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

fn doc_comment(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|it| it.path().is_ident("doc")).filter_map(|attribute| {
        match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().into()),
            _ => None,
        }
    });
    lines.collect::<Vec<String>>().join("\n").trim().into()
}
