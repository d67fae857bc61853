//! Puts the host's theme, CSS variables and fonts on the document.

use web_sys::HtmlElement;
use widget_protocol::wire::message::HostContext;

use super::{Json, element, root};
use crate::bridge::Payload;

/// What has been applied, so that the next context can take it back.
#[derive(Default)]
pub(crate) struct HostStyles {
    variables: Vec<String>,
    fonts: Option<HtmlElement>,
}

impl HostStyles {
    pub(crate) fn apply(&mut self, patch: &HostContext<Json>) {
        let root = root();
        let style = root.style();
        if let Some(theme) = patch.theme() {
            _ = root.set_attribute("data-theme", theme.as_str());
            _ = style.set_property("color-scheme", theme.as_str());
        }

        let styles = patch.styles();
        if styles.0.0.is_null() {
            return;
        }
        for name in std::mem::take(&mut self.variables) {
            _ = style.set_property(&name, "");
        }
        let variables = styles.variables().unwrap_or(Json::NULL);
        for name in variables.keys() {
            if let (true, Some(value)) = (name.starts_with("--"), variables.get_string(&name)) {
                _ = style.set_property(&name, &value);
                self.variables.push(name);
            }
        }

        let fonts = styles.css().fonts();
        if fonts != self.fonts.as_ref().and_then(|sheet| sheet.text_content()) {
            let sheet = self.fonts.get_or_insert_with(|| element("style"));
            sheet.set_text_content(fonts.as_deref());
            _ = root.append_child(sheet);
        }
    }
}
