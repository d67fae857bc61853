//! The standard's Content Security Policy.

use serde_json::Value;

/// Whether a declared domain is one that hosts put in a policy: an origin, perhaps with a wildcard.
pub fn is_origin(domain: &str) -> bool {
    let is_plain = domain.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-_*[]".contains(c));
    is_plain
        && ["https://", "http://", "wss://", "ws://"]
            .iter()
            .any(|scheme| domain.starts_with(scheme))
}

/// Whether a violation is of the kind that a page may cause only to learn what is allowed.
pub fn may_be_probe(blocked: &str) -> bool {
    ["eval", "wasm-eval"].contains(&blocked)
}

/// The frames' `allow`, from a resource's `_meta.ui.permissions`.
pub fn permissions(declared: &Value) -> String {
    let known = [
        ("camera", "camera"),
        ("microphone", "microphone"),
        ("geolocation", "geolocation"),
        ("clipboardWrite", "clipboard-write"),
    ];
    known
        .iter()
        .filter(|(key, _)| !declared[key].is_null())
        .map(|(_, feature)| format!("{feature} *;"))
        .collect()
}

/// The default, with the domains in a resource's `_meta.ui.csp`.
pub fn policy(declared: &Value, allow_wasm: bool) -> String {
    let domains = |key: &str| {
        let listed = declared[key].as_array().into_iter().flatten().filter_map(Value::as_str);
        listed.filter(|domain| is_origin(domain)).collect::<Vec<_>>().join(" ")
    };
    let [assets, connect, frames, bases] =
        ["resourceDomains", "connectDomains", "frameDomains", "baseUriDomains"].map(domains);
    let wasm = if allow_wasm { "'wasm-unsafe-eval'" } else { "" };
    // A directive with no sources allows nothing.
    format!(
        "default-src 'none'; script-src 'unsafe-inline' {wasm} {assets}; style-src 'unsafe-inline' {assets}; \
         img-src data: {assets}; media-src data: {assets}; font-src {assets}; connect-src {connect}; \
         frame-src {frames}; base-uri {bases}; form-action 'none'"
    )
}
