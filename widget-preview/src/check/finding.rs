//! What a check can find.

use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// An error leaves the widget broken in any host that keeps to the standard. A warning, in some hosts.
    pub is_error: bool,
    pub code: &'static str,
    pub cause: String,
    pub fix: String,
    /// The simulated hosts in which it was seen. None, if it is in the metadata.
    pub seen_in: Vec<&'static str>,
}

pub fn error(code: &'static str, cause: impl Into<String>, fix: impl Into<String>) -> Finding {
    Finding { is_error: true, code, cause: cause.into(), fix: fix.into(), seen_in: Vec::new() }
}

pub fn warning(code: &'static str, cause: impl Into<String>, fix: impl Into<String>) -> Finding {
    Finding { is_error: false, ..error(code, cause, fix) }
}

impl Finding {
    pub fn to_json(&self, subject: &str) -> Value {
        let Self { is_error, code, cause, fix, seen_in } = self;
        let severity = if *is_error { "error" } else { "warning" };
        json!({ "severity": severity, "code": code, "subject": subject, "cause": cause, "fix": fix, "seenIn": seen_in })
    }
}
