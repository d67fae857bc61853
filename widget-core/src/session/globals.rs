//! The globals of `window.openai`, translated to what the bridge would have said.

use std::rc::Rc;

use widget_protocol::wire::{
    DisplayMode,
    message::{
        HostContext, ToolResult,
        openai::{Device, Globals, ResponseMetadata, View},
    },
};

use super::{Session, Topic};
use crate::{
    HostError, ToolState,
    bridge::{Payload, check_limits},
    browser::{Json, openai},
    ledger::Route,
};

// Keys of the host context for globals that the standard has no word for.
const DEVICE: &str = "openai/device";
const VIEW: &str = "openai/view";
const WIDGET_STATE: &str = "openai/widgetState";

/// The path of a global, and the key of the host context that it stands for.
const CONTEXT: [(&str, &str); 8] = [
    ("theme", "theme"),
    ("displayMode", "displayMode"),
    ("locale", "locale"),
    ("safeArea.insets", "safeAreaInsets"),
    ("userAgent.capabilities", "deviceCapabilities"),
    ("userAgent.device", DEVICE),
    ("view", VIEW),
    ("widgetState", WIDGET_STATE),
];

impl Session {
    pub fn openai_device(&self) -> Device<Json> {
        Device(self.context().0.get(DEVICE).unwrap_or(Json::NULL))
    }

    /// What this copy of the widget was opened with, if it is in the host's modal.
    pub fn modal_params(&self) -> Option<Json> {
        View(self.context().0.get(VIEW)?).params()
    }

    pub fn openai_widget_state(&self) -> Option<Json> {
        self.context().0.get(WIDGET_STATE)
    }

    /// Takes the mode that a host has granted in a reply, and may not announce.
    pub fn adopt_display_mode(&self, mode: DisplayMode) {
        let patch = Json::field("displayMode", mode.as_str());
        // A global that later goes back to its old value is then news.
        self.globals.set("displayMode", &Json::string(mode.as_str()));
        self.patch_context(&HostContext(patch));
    }

    pub(super) fn read_globals(self: &Rc<Self>) {
        if let Some(openai) = openai::object() {
            self.apply_globals(&openai);
        }
    }

    pub(super) fn apply_globals(self: &Rc<Self>, globals: &Json) {
        let changes = self.changed_globals(globals);

        let patch = Json::empty();
        for (path, key) in CONTEXT {
            if let Some(value) = changes.0.at(path) {
                patch.set(key, &value);
            }
        }
        if let Some(height) = changes.max_height() {
            let known = self.context().container_dimensions().0;
            patch.set("containerDimensions", &known.with("maxHeight", &height));
        }
        self.patch_context(&HostContext(patch));

        if let Some(input) = changes.tool_input() {
            self.take_input(Some(input), Route::Globals);
        }
        if let Some(result) = self.result_in(&changes) {
            self.take_result(result, Route::Globals);
        }
        self.changed(Topic::Link);
    }

    /// Puts a result together from its parts, and takes any `_meta` that comes by itself.
    fn result_in(&self, changes: &Globals<Json>) -> Option<ToolResult<Json>> {
        let metadata = ResponseMetadata(changes.tool_response_metadata().unwrap_or(Json::NULL));
        let whole = metadata.mcp_tool_result().or_else(|| metadata.call_tool_result());
        let data = changes.tool_output().map(|it| ToolResult::new(vec![], Some(&it), None, None));
        match whole.map(ToolResult) {
            Some(whole) if whole.0.get("content").is_some() => {
                return Some(ToolResult(data.map_or(Json::NULL, |it| it.0).merged(&whole.0)));
            }
            Some(part) => self.take_meta(&part.meta().unwrap_or(Json::NULL)),
            None => self.take_meta(&metadata.0),
        }
        // A failed result may have data too, which this global repeats without the failure.
        data.filter(|_| !matches!(self.result(), ToolState::Failed(HostError::ToolFailed(_))))
    }

    /// Hosts resend globals that have not changed, which must not undo newer news from the bridge.
    fn changed_globals(self: &Rc<Self>, globals: &Json) -> Globals<Json> {
        let (known, changes) = (&self.globals, Json::empty());
        for name in Globals::<Json>::KEYS {
            let Some(value) = globals.get(name) else { continue };
            if known.get(name).is_some_and(|known| known.same_as(&value)) {
                continue;
            }
            known.set(name, &value);
            match check_limits(&value) {
                Ok(()) => changes.set(name, &value),
                Err(error) => self.drop_message(error),
            }
        }
        Globals(changes)
    }
}
