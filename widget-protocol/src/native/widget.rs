//! What a widget declares about itself.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    ContractError, JsonObject, ManifestWidget, ToolDefinition, contract::Contract, object,
};
use crate::{
    Tool, usage,
    wire::{DisplayMode, MIME_TYPE, OWN_LANGUAGE, PROTOCOL_VERSION},
};

/// What a widget declares: its tools, and what it asks of the host.
///
/// A widget's binary mounts the view when built for wasm, and exports this when built natively.
/// That is how the bundler learns it. [`#[widget]`](macro@crate::widget) writes both, and finds the
/// tools by itself. By hand, it is:
///
/// ```
/// # use widget_protocol::{Widget, tool};
/// # /// Show a die.
/// # #[tool(output = Self, widget = "dice")]
/// # struct RenderDiceWidget {}
/// Widget::new("A die that the user can roll again.").tool::<RenderDiceWidget>().export();
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct Widget {
    description: String,
    /// Each with the name of the widget that shows its result.
    tools: Vec<(ToolDefinition, Option<String>)>,
    view_tools: Vec<ToolDefinition>,
    connect_domains: Vec<String>,
    resource_domains: Vec<String>,
    frame_domains: Vec<String>,
    redirect_domains: Vec<String>,
    permissions: Vec<Permission>,
    origin: Option<String>,
    display_modes: Vec<DisplayMode>,
    border: Option<bool>,
    language: Option<String>,
    /// The tools to choose from, if the widget's own are to be found in its code.
    contract: Option<Contract>,
}

/// Something that a frame may use only if the host, and then the user, allows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the names say it")]
pub enum Permission {
    Camera,
    Microphone,
    Geolocation,
    ClipboardWrite,
}

impl Widget {
    /// A widget with a summary that tells the model what the user sees.
    pub fn new(description: &str) -> Self {
        Self {
            description: description.into(),
            display_modes: vec![DisplayMode::Inline],
            ..Self::default()
        }
    }

    /// Adds a server tool that opens, feeds or is called by this widget.
    pub fn tool<T: Tool>(mut self) -> Self {
        self.tools.push((ToolDefinition::of::<T>(), T::INFO.widget.map(Into::into)));
        self
    }

    /// Adds a tool that the view itself serves to the model, through `use_view_tool`.
    pub fn view_tool<T: Tool>(mut self) -> Self {
        self.add_view_tool(ToolDefinition::of::<T>());
        self
    }

    fn add_view_tool(&mut self, definition: ToolDefinition) {
        self.view_tools.push(ToolDefinition { meta: JsonObject::new(), ..definition });
    }

    /// Lets the view fetch from an origin such as `https://api.example.com`.
    pub fn connect_domain(mut self, origin: &str) -> Self {
        self.connect_domains.push(origin.into());
        self
    }

    /// Lets the view load images, media, fonts and styles from an origin.
    pub fn resource_domain(mut self, origin: &str) -> Self {
        self.resource_domains.push(origin.into());
        self
    }

    /// Lets the view embed frames from an origin.
    pub fn frame_domain(mut self, origin: &str) -> Self {
        self.frame_domains.push(origin.into());
        self
    }

    /// Lets the view open links to an origin without ChatGPT's warning.
    pub fn redirect_domain(mut self, origin: &str) -> Self {
        self.redirect_domains.push(origin.into());
        self
    }

    /// Asks for a permission. The host may refuse it.
    pub fn permission(mut self, permission: Permission) -> Self {
        self.permissions.push(permission);
        self
    }

    /// Sets the origin, unique to the app, that ChatGPT needs for submission. It is not written as
    /// the standard's `ui.domain`, since other hosts reject a value that they did not choose.
    pub fn origin(mut self, origin: &str) -> Self {
        self.origin = Some(origin.into());
        self
    }

    /// Sets the display modes that the view supports. It opens in the first.
    pub fn display_modes(mut self, modes: &[DisplayMode]) -> Self {
        self.display_modes = modes.to_vec();
        self
    }

    /// Asks the host to draw a border around the widget, or not to.
    pub fn border(mut self, border: bool) -> Self {
        self.border = Some(border);
        self
    }

    /// Sets the language of the view's text, for screen readers. The default is `en`. A view with
    /// catalogues says so by itself.
    pub fn language(mut self, tag: &str) -> Self {
        self.language = Some(tag.into());
        self
    }

    /// The page's `lang`.
    #[doc(hidden)]
    pub fn page_language(&self) -> String {
        let tag = self
            .language
            .as_deref()
            .unwrap_or("en")
            .chars()
            .filter(|c| c.is_ascii_alphanumeric() || *c == '-');
        tag.chain(OWN_LANGUAGE.chars()).collect()
    }

    /// Prints the declaration for the bundler.
    pub fn export(self) {
        println!("{}", json!(self));
    }

    /// Has the bundler find the widget's tools among all that are linked into this program.
    #[doc(hidden)]
    pub fn with_contract(self) -> Self {
        Self { contract: Some(Contract::linked()), ..self }
    }

    /// Adds the tools that lead to the widget `name`, and those that its compiled view uses or serves.
    #[doc(hidden)]
    pub fn find_tools(&mut self, name: &str, wasm: &[u8]) -> Result<(), ContractError> {
        let Some(contract) = self.contract.take() else { return Ok(()) };
        for name in BTreeSet::from_iter(usage::names_in(wasm, "view")) {
            if self.view_tools.iter().all(|tool| tool.name != name) {
                self.add_view_tool(contract.tool(name)?.definition.clone());
            }
        }
        for name in
            BTreeSet::from_iter(usage::names_in(wasm, "tool").chain(contract.leading_to(name)))
        {
            let mut declared = self.tools.iter().map(|(tool, _)| tool).chain(&self.view_tools);
            if declared.all(|tool| tool.name != name) {
                let tool = contract.tool(name)?.clone();
                self.tools.push((tool.definition, tool.widget));
            }
        }
        Ok(())
    }

    /// The widgets that this one's tools name as theirs.
    #[doc(hidden)]
    pub fn named_widgets(&self) -> impl Iterator<Item = &str> {
        self.tools.iter().filter_map(|(_, widget)| widget.as_deref())
    }

    /// Where a tool has a map with integer keys, which serde-wasm-bindgen cannot carry as JSON.
    #[doc(hidden)]
    pub fn number_keyed_map(&self) -> Option<String> {
        fn find(schema: &Value) -> Option<String> {
            let patterns = schema["patternProperties"].as_object().into_iter().flatten();
            if patterns.into_iter().any(|(pattern, _)| pattern.ends_with(r"\d+$")) {
                return Some(String::new());
            }
            let mut fields = schema["properties"].as_object().into_iter().flatten();
            let mut parts = schema
                .as_object()
                .into_iter()
                .flat_map(|it| it.values())
                .chain(schema.as_array().into_iter().flatten());
            fields
                .find_map(|(name, field)| Some(format!(".{name}{}", find(field)?)))
                .or_else(|| parts.find_map(find))
        }
        self.tools.iter().map(|(tool, _)| tool).chain(&self.view_tools).find_map(|tool| {
            let path = find(&json!([tool.input_schema, tool.output_schema]))?;
            Some(format!("{}{path}", tool.name))
        })
    }

    /// What the page needs to know at run time.
    #[doc(hidden)]
    pub fn page_config(&self, name: &str, version: &str) -> Value {
        let capabilities = object(json!({
            "availableDisplayModes": self.display_modes,
            "tools": (!self.view_tools.is_empty()).then(|| json!({ "listChanged": true })),
        }));
        json!({
            "initialize": {
                "appInfo": { "name": name, "version": version },
                "appCapabilities": capabilities,
                "protocolVersion": PROTOCOL_VERSION,
            },
            "viewTools": self.view_tools,
        })
    }

    /// This widget's manifest entry. `uri_of` gives the URI of any built widget by name.
    #[doc(hidden)]
    pub fn manifest_entry(&self, name: &str, uri_of: impl Fn(&str) -> String) -> ManifestWidget {
        let tools = self.tools.iter().cloned().map(|(mut tool, widget)| {
            if let Some(widget) = widget {
                tool.link_widget(&uri_of(&widget));
            }
            tool
        });
        ManifestWidget {
            name: name.into(),
            file: format!("{name}.html"),
            uri: uri_of(name),
            mime_type: MIME_TYPE.into(),
            description: self.description.clone(),
            meta: self.resource_meta(),
            tools: tools.collect(),
        }
    }

    /// The resource's `_meta`.
    #[doc(hidden)]
    pub fn resource_meta(&self) -> JsonObject {
        let modes = object(json!({
            "availableDisplayModes": self.display_modes,
            // Without this, ChatGPT opens any widget that supports fullscreen in fullscreen.
            "preferredDisplayMode": self.display_modes.first(),
        }));
        let unless_empty = |domains: &Vec<String>| (!domains.is_empty()).then(|| domains.clone());
        let permissions: BTreeMap<_, _> =
            self.permissions.iter().map(|it| (it, json!({}))).collect();
        let mut ui = object(json!({
            "csp": object(json!({
                "connectDomains": self.connect_domains,
                "resourceDomains": self.resource_domains,
                "frameDomains": unless_empty(&self.frame_domains),
            })),
            "permissions": (!permissions.is_empty()).then_some(permissions),
            "prefersBorder": self.border,
        }));
        ui.extend(modes.clone());
        object(json!({
            "ui": ui,
            "openai/ui": modes,
            "openai/widgetDescription": self.description,
            "openai/widgetPrefersBorder": self.border,
            "openai/widgetDomain": self.origin,
            "openai/widgetCSP": object(json!({
                "connect_domains": self.connect_domains,
                "resource_domains": self.resource_domains,
                "frame_domains": unless_empty(&self.frame_domains),
                "redirect_domains": unless_empty(&self.redirect_domains),
            })),
        }))
    }
}
