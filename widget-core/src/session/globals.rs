//! The globals of `window.openai`, translated to what the bridge would have said.

use super::{Outcome, Session, Topic};
use crate::{
    HostError,
    bridge::Payload,
    browser::{Json, openai},
};

/// A global, the path to take within it, and the key of the host context that it stands for.
const CONTEXT: [(&str, &str, &str); 8] = [
    ("theme", "", "theme"),
    ("displayMode", "", "displayMode"),
    ("locale", "", "locale"),
    ("safeArea", "insets", "safeAreaInsets"),
    ("userAgent", "capabilities", "deviceCapabilities"),
    ("userAgent", "device", "openai/device"),
    ("view", "", "openai/view"),
    ("widgetState", "", "openai/widgetState"),
];

impl Session {
    pub fn read_globals(&self) {
        if let Some(openai) = openai::object() {
            self.apply_globals(&openai);
        }
    }

    pub(super) fn apply_globals(&self, globals: &Json) {
        let changes = self.changed_globals(globals);

        let patch = Json::empty();
        for (global, path, key) in CONTEXT {
            let value = changes.get(global);
            let value = if path.is_empty() { value } else { value.and_then(|it| it.get(path)) };
            if let Some(value) = value {
                patch.set(key, &value);
            }
        }
        if let Some(height) = changes.get("maxHeight") {
            let known =
                self.context.borrow().get("containerDimensions").unwrap_or_else(Json::empty);
            patch.set("containerDimensions", &known.with("maxHeight", &height));
        }
        self.patch_context(&patch);

        if let Some(input) = changes.get("toolInput") {
            self.take_input(Some(input));
        }
        let metadata = changes.get("toolResponseMetadata");
        let whole_result = metadata.as_ref().and_then(|metadata| {
            metadata.get("mcp_tool_result").or_else(|| metadata.get("call_tool_result"))
        });
        match whole_result {
            Some(result) if result.get("content").is_some() => self.take_result(&result),
            Some(result) => self.take_hidden(result.get("_meta")),
            None => self.take_hidden(metadata),
        }
        // A failed result may have data too, which this global repeats without the failure.
        let has_failed =
            matches!(self.tool.borrow().outcome, Outcome::Failed(HostError::ToolFailed(_)));
        if let Some(output) = changes.get("toolOutput").filter(|_| !has_failed) {
            self.take_result(&Json::object(&[("structuredContent", &output)]));
        }
        self.changed(Topic::Link);
    }

    /// Hosts resend globals that have not changed, which must not undo newer news from the bridge.
    fn changed_globals(&self, globals: &Json) -> Json {
        let (known, changes) = (&self.globals, Json::empty());
        let names = ["toolInput", "toolOutput", "toolResponseMetadata", "maxHeight"];
        for name in names.into_iter().chain(CONTEXT.map(|(global, ..)| global)) {
            let Some(value) = globals.get(name) else { continue };
            if known.get(name).is_some_and(|known| known.same_as(&value)) {
                continue;
            }
            known.set(name, &value);
            match value.check_limits() {
                Ok(()) => changes.set(name, &value),
                Err(error) => self.drop_message(error),
            }
        }
        changes
    }
}
