//! The tool contract.

use serde::{Serialize, de::DeserializeOwned};

/// A tool. The implementing type is its input.
///
/// [`#[tool]`](macro@crate::tool) writes the implementation, which is also short by hand:
///
/// ```
/// # use widget_protocol::{Tool, ToolInfo, data};
/// #[data]
/// struct Shout {
///     text: String,
/// }
///
/// impl Tool for Shout {
///     const NAME: &str = "shout";
///     const INFO: ToolInfo = ToolInfo { read_only: true, ..ToolInfo::new("Say it louder.") };
///     type Output = Shout;
///     type Hidden = ();
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tool",
    note = "put `#[tool(output = ...)]` on the struct that holds the tool's input"
)]
pub trait Tool: Data {
    /// The name that models and widgets call it by.
    const NAME: &'static str;
    /// The same name, for where the view serves the tool. See [`usage`](crate::usage).
    #[doc(hidden)]
    const NAME_IN_VIEW: &'static str = Self::NAME;
    /// What models and hosts are told about it.
    const INFO: ToolInfo;
    /// It is false for an output that is plainly not a JSON object, such as a `Vec`.
    #[doc(hidden)]
    const OUTPUT_MAY_BE_OBJECT: bool = true;
    /// The result's `structuredContent`, which the model and the widget both read.
    type Output: Data;
    /// The result's `_meta`, which only the widget reads; `()` for none.
    type Hidden: Data;
}

/// What models and hosts are told about a [`Tool`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToolInfo {
    /// Tells the model when to call the tool.
    pub description: &'static str,
    /// A name for people.
    pub title: Option<&'static str>,
    /// The widget that shows this tool's result.
    pub widget: Option<&'static str>,
    /// It changes nothing, so the runtime may call it again to get fresh data.
    pub read_only: bool,
    /// It deletes or overwrites something that is hard to get back.
    pub destructive: bool,
    /// Calling it twice with one input does no more than calling it once.
    pub idempotent: bool,
    /// The model may well call it many times in a row with one input, as when dealing cards.
    pub repeatable: bool,
    /// It reaches beyond the app's own data.
    pub open_world: bool,
    /// Who may call it.
    pub visibility: Visibility,
    /// The tool whose data this one shows, which the description tells the model to call first.
    pub after: Option<&'static str>,
    /// What the host says while it runs.
    pub invoking: Option<&'static str>,
    /// What the host says when it has run.
    pub invoked: Option<&'static str>,
    /// The OAuth scopes that a caller must have.
    pub scopes: &'static [&'static str],
    /// On a server with sign-in, it may be called without.
    pub anonymous: bool,
}

impl ToolInfo {
    /// A tool that writes, has no widget, and that both model and widget may call.
    pub const fn new(description: &'static str) -> Self {
        Self {
            description,
            title: None,
            widget: None,
            read_only: false,
            destructive: false,
            idempotent: false,
            repeatable: false,
            open_world: false,
            visibility: Visibility::Both,
            after: None,
            invoking: None,
            invoked: None,
            scopes: &[],
            anonymous: false,
        }
    }
}

/// Who the host lets call a tool. This is not authorisation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// The model and the app's widgets.
    Both,
    /// Only the app's widgets.
    AppOnly,
    /// Only the model.
    ModelOnly,
}

/// A value that crosses the wire. [`#[data]`](macro@crate::data) derives all that it takes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot cross the wire",
    note = "put `#[widget_protocol::data]` on the type"
)]
pub trait Data: Serialize + DeserializeOwned + Schema + Clone + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + Schema + Clone + Send + Sync + 'static> Data for T {}

#[cfg(not(target_arch = "wasm32"))]
use schemars::JsonSchema as Schema;

#[cfg(target_arch = "wasm32")]
pub trait Schema {}
#[cfg(target_arch = "wasm32")]
impl<T> Schema for T {}
