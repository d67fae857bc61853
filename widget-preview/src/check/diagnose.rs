//! From what a widget did, to why.

use widget_host::{Look, may_be_probe};

use super::{
    finding::{Finding, error, warning},
    scenario::{STANDARD, Scenario},
    watch::Seen,
};

pub const FAILURE: &str = "The simulated tool failed on purpose.";

/// The start of what our loader shows when the widget cannot run.
const LAST_RESORT: &str = "This widget stopped working.";
/// The start of what our runtime shows for data that does not fit its type.
const MISFIT: &str = "The data is not what this widget expects";

/// The line of the page that has `words`.
fn line_with<'a>(look: &'a Look, words: &str) -> Option<&'a str> {
    look.text.lines().find(|line| line.contains(words))
}

/// Whether one of our widgets has panicked, or never started.
pub fn has_stopped(seen: &Seen) -> bool {
    line_with(&seen.look, LAST_RESORT).is_some()
}

/// The first cause of a widget being unusable, if it is.
pub fn breakdown(seen: &Seen, scenario: &Scenario) -> Option<Finding> {
    let lacks_handshake = scenario.needs_handshake() && !seen.is_connected;
    let last_words = line_with(&seen.look, LAST_RESORT);
    // A page that has thrown may still show its static parts.
    let is_broken =
        !seen.errors.is_empty() || lacks_handshake || last_words.is_some() || seen.is_blank();
    let was_blocked = |what: &str| {
        let is_fatal = |message: &str| {
            ["WebAssembly", "unsafe-eval", "blocked by CSP"].iter().any(|it| message.contains(it))
        };
        // Under our loader's notice is the result's text, which may say anything.
        let shown = last_words.unwrap_or(&seen.look.text);
        seen.violations.iter().any(|(_, blocked)| blocked == what)
            && seen.errors.iter().map(String::as_str).chain([shown]).any(is_fatal)
    };
    let blocked_script = seen
        .violations
        .iter()
        .find(|(directive, blocked)| directive.starts_with("script") && !may_be_probe(blocked));
    let catches_wasm_error = seen.violations.iter().any(|(_, blocked)| blocked == "wasm-eval")
        && seen.errors.is_empty()
        && seen.hello.is_none();

    if is_broken && (was_blocked("wasm-eval") || catches_wasm_error) {
        return Some(error(
            "blocked-wasm",
            "It needs WebAssembly, which the standard's default policy forbids. VS Code and Goose enforce that.",
            "Ship a JavaScript fallback. `cargo widget build` adds one, unless it is given --wasm-only.",
        ));
    }
    if is_broken && was_blocked("eval") {
        let cause = "It needs `eval` or `new Function`, which the standard's policy forbids.";
        return Some(error(
            "blocked-eval",
            cause,
            "Use a production build, and compile templates ahead of time.",
        ));
    }
    if let (true, Some((directive, blocked))) = (is_broken, blocked_script) {
        return Some(violation(directive, blocked));
    }
    if let (true, Some(url)) = (is_broken, seen.unloaded_scripts.first()) {
        return Some(error(
            "missing-script",
            format!("Its script at {url} does not load."),
            "Inline it, or check that its server is up and the path is right.",
        ));
    }
    if let (true, Some(message)) = (is_broken, seen.errors.first()) {
        return Some(
            match ["Storage", "sandboxed", "insecure"].iter().any(|word| message.contains(word)) {
                true => error(
                    "needs-storage",
                    format!("It stops where storage is not allowed: {message}"),
                    "Catch the error, and keep state in memory or with the host.",
                ),
                false => error(
                    "script-error",
                    format!("It throws an error: {message}"),
                    "Open it in `cargo widget preview`, whose log shows what led there.",
                ),
            },
        );
    }
    if let Some(last_words) = last_words {
        return Some(error(
            "script-error",
            last_words,
            "Open it in `cargo widget preview`, whose log shows what led there.",
        ));
    }
    if lacks_handshake {
        return Some(match (&seen.hello, scenario.listens_late()) {
            (None, _) => error(
                "no-handshake",
                "It never sent `ui/initialize`. Hosts keep the frame hidden, and send no result, until it has.",
                "Connect when the page loads: `widget_core::mount`, or the SDK's `app.connect()`.",
            ),
            (Some(_), true) => error(
                "no-retry",
                "It sends `ui/initialize` once, and some hosts start to listen too late for that.",
                "Send it again until the host answers.",
            ),
            (Some(_), false) => error(
                "no-handshake",
                "It never sent `ui/notifications/initialized`, for which hosts wait before they send the result.",
                "Send that when the host has answered `ui/initialize`.",
            ),
        });
    }
    if seen.has_collapsed() && !seen.is_blank() {
        return Some(error(
            "zero-height",
            "It reports a height of 0, so a host that applies that shows nothing.",
            "Let the content set the height. Look for `position: absolute` or `height: 100%` on the root.",
        ));
    }
    seen.is_blank().then(|| match scenario.fails {
        true => error(
            "blank-on-failure",
            "It shows nothing when its tool fails.",
            "When a result has `isError`, show the text of its `content`.",
        ),
        false => error("blank", "It shows nothing, even after the tool's result.", scenario.advice),
    })
}

/// What is wrong with a widget that may otherwise work.
pub fn flaws(seen: &Seen, scenario: &Scenario) -> Vec<Finding> {
    let real = seen.violations.iter().filter(|(_, blocked)| !may_be_probe(blocked));
    let mut found: Vec<Finding> =
        real.map(|(directive, blocked)| violation(directive, blocked)).collect();
    if let Some(hello) = &seen.hello {
        let missing: Vec<&str> = ["appInfo", "appCapabilities", "protocolVersion"]
            .into_iter()
            .filter(|key| hello[key].is_null())
            .collect();
        let cause = format!(
            "Its `ui/initialize` has no {}. Hosts built on the official SDK refuse that.",
            missing.join(", ")
        );
        found.extend((!missing.is_empty()).then(|| {
            error(
                "incomplete-handshake",
                cause,
                "Send all of `appInfo`, `appCapabilities` and `protocolVersion`.",
            )
        }));
    }
    if seen.grows_without_end() {
        let cause =
            "Its height never settles: each time the host applies it, the content grows to match.";
        found.push(error(
            "unsettled-height",
            cause,
            "Let the content set the height. Look for `100vh` or `100%` with padding or a margin.",
        ));
    }
    if seen.is_connected && seen.heights.is_empty() {
        let cause = "It never reports its size, so hosts that do not measure it cut it off.";
        found.push(warning(
            "no-height",
            cause,
            "Send `ui/notifications/size-changed`, or leave the SDK's `autoResize` on.",
        ));
    }
    for refusal in &seen.refused_calls {
        let fix = "List the tool, with \"app\" in its `_meta.ui.visibility`.";
        found.push(error(
            "refused-call",
            format!("It calls a tool that hosts refuse: {refusal}."),
            fix,
        ));
    }
    if scenario.fails && !seen.is_blank() && !seen.look.text.contains(FAILURE) {
        let cause = "When its tool fails, it does not show the tool's message.";
        found.push(warning(
            "hidden-failure",
            cause,
            "When a result has `isError`, show the text of its `content`.",
        ));
    }
    found
}

/// Only a real result says anything about these. `failed` is what the page showed for a failure.
pub fn misreading(seen: &Look, failed: &Look) -> Option<Finding> {
    if let Some(line) = line_with(seen, MISFIT) {
        let fix = "Change the widget's contract to match the server's, and build it again.";
        return Some(error("wrong-data", line, fix));
    }
    (seen == failed && !seen.text.is_empty() && !seen.has_graphics).then(|| {
        let cause = "It shows the same for a result as for a failure, so it seems to read neither.";
        warning("ignores-result", cause, STANDARD.advice)
    })
}

fn violation(directive: &str, blocked: &str) -> Finding {
    let origin = blocked.split('/').take(3).collect::<Vec<_>>().join("/");
    if crate::sandbox("").proxy_url.starts_with(&format!("{origin}/")) {
        let cause = format!(
            "It loads `{}`, but a widget is one file, with nothing beside it.",
            &blocked[origin.len()..]
        );
        return error(
            "relative-url",
            cause,
            "Inline it, or serve it from an absolute URL on a declared domain.",
        );
    }
    if ["form-action", "object-src"].contains(&directive) {
        return error(
            "blocked-url",
            format!("It does what `{directive}` forbids, and no declaration allows."),
            "Call a tool, or open a link through the host.",
        );
    }
    if !blocked.contains("://") {
        let cause = format!(
            "It uses a `{blocked}:` URL where `{directive}` forbids one. Only some hosts allow that."
        );
        return error(
            "blocked-url",
            cause,
            "Use inline scripts and styles, `data:` URLs for pictures and clips, and no workers.",
        );
    }
    let kind = match directive {
        "connect-src" => "connect",
        "frame-src" => "frame",
        "base-uri" => "baseUri",
        _ => "resource",
    };
    let in_rust = if kind == "baseUri" {
        String::new()
    } else {
        format!(" In Rust: `Widget::{kind}_domain(\"{origin}\")`.")
    };
    let fix =
        format!("Add it to `_meta.ui.csp.{kind}Domains` on the resources/read item.{in_rust}");
    error(
        "undeclared-domain",
        format!("It uses {origin}, which it has not declared, so hosts block that."),
        fix,
    )
}
