//! Every `#[tool]` that is linked into this program.

use serde::{Deserialize, Serialize};

use super::ToolDefinition;
use crate::Tool;

/// What `#[tool]` registers.
#[doc(hidden)]
pub struct Registration(pub fn() -> KnownTool);

inventory::collect!(Registration);

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownTool {
    pub(super) definition: ToolDefinition,
    pub(super) widget: Option<String>,
    pub(super) after: Option<String>,
}

impl KnownTool {
    pub fn of<T: Tool>() -> Self {
        let (widget, after) = (T::INFO.widget.map(Into::into), T::INFO.after.map(Into::into));
        Self { definition: ToolDefinition::of::<T>(), widget, after }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Contract(Vec<KnownTool>);

/// Why a tool that a widget needs has no one definition.
#[doc(hidden)]
#[derive(Debug, thiserror::Error)]
pub enum ContractError {
    #[error(
        "the view uses the tool `{0}`, whose definition is not in sight. Define it outside the view, \
         and name its module in the declaration: `#[widget(tools = my_app::tools)]`"
    )]
    Unknown(String),
    #[error(
        "two different tools are named `{0}`. Rename one, or say which is meant with `tool = ...` or \
         `view_tool = ...` in `#[widget]`"
    )]
    Ambiguous(String),
}

impl Contract {
    pub fn linked() -> Self {
        Self(inventory::iter::<Registration>().map(|Registration(describe)| describe()).collect())
    }

    pub fn tool(&self, name: &str) -> Result<&KnownTool, ContractError> {
        let mut named = self.0.iter().filter(|tool| tool.definition.name == name);
        let first = named.next().ok_or_else(|| ContractError::Unknown(name.into()))?;
        match named.all(|other| other == first) {
            true => Ok(first),
            false => Err(ContractError::Ambiguous(name.into())),
        }
    }

    /// The names of the tools that open a widget, and of those that the model must call before them.
    pub fn leading_to<'a>(&'a self, widget: &'a str) -> impl Iterator<Item = &'a str> {
        let opening = self.0.iter().filter(move |tool| tool.widget.as_deref() == Some(widget));
        // A tool whose `impl Tool` is written by hand is not registered.
        let before = opening.clone().filter_map(|tool| self.tool(tool.after.as_ref()?).ok());
        opening.chain(before).map(|tool| &*tool.definition.name)
    }
}
