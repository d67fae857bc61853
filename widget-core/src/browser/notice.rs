//! The messages that the runtime shows above the view, so that it is never blank.

use web_sys::HtmlElement;

use super::{element, page};

/// Something that the user should know, such as a failed tool's message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// Plain text.
    pub text: String,
    /// False for a hint, such as that a result is slow.
    pub is_error: bool,
}

impl Notice {
    pub(crate) fn error(error: &dyn std::fmt::Display) -> Self {
        Self { text: error.to_string(), is_error: true }
    }

    pub(crate) fn hint(text: &str) -> Self {
        Self { text: text.into(), is_error: false }
    }

    /// Shows it until the guard is dropped.
    pub(crate) fn show(&self) -> Shown {
        let paragraph = element("p");
        _ = paragraph.set_attribute("class", "widget-notice");
        _ = paragraph.set_attribute("role", if self.is_error { "alert" } else { "status" });
        paragraph.set_text_content(Some(&self.text));
        let container = page::container();
        _ = container.insert_before(&paragraph, container.first_child().as_ref());
        Shown(paragraph)
    }
}

pub(crate) struct Shown(HtmlElement);

impl Drop for Shown {
    fn drop(&mut self) {
        self.0.remove();
    }
}
