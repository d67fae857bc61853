//! The hosts that each widget is opened in.

use widget_host::{Fault, Profile};

/// A simulated host.
#[derive(Clone, Copy)]
pub struct Scenario {
    pub name: &'static str,
    pub profile: Profile,
    pub fault: Option<Fault>,
    /// The tool fails.
    pub fails: bool,
    pub allow_wasm: bool,
    pub scripts_only: bool,
    /// What to do about a widget that is blank here.
    pub advice: &'static str,
}

pub const STANDARD: Scenario = Scenario {
    name: "a standard host",
    profile: Profile::Strict,
    fault: None,
    fails: false,
    allow_wasm: false,
    scripts_only: false,
    advice: "Draw the data of `ui/notifications/tool-result`, and listen for it before connecting.",
};

/// The first two are what the standard promises. Only some hosts are like the rest.
pub const SCENARIOS: [Scenario; 10] = {
    const LENIENT: Scenario = Scenario { allow_wasm: true, ..STANDARD };
    const fn with(name: &'static str, fault: Fault, advice: &'static str) -> Scenario {
        Scenario { name, fault: Some(fault), advice, ..LENIENT }
    }
    [
        STANDARD,
        Scenario { name: "a standard host, with a failed tool", fails: true, ..STANDARD },
        Scenario { name: "a host like ChatGPT", profile: Profile::ChatGpt, ..LENIENT },
        Scenario {
            name: "a host with only window.openai",
            profile: Profile::OpenAiOnly,
            advice: "Also read `window.openai.toolOutput`.",
            ..LENIENT
        },
        Scenario {
            name: "a host that gives no context",
            profile: Profile::Minimal,
            advice: "Treat each field of `hostContext` as optional.",
            ..LENIENT
        },
        Scenario {
            name: "a host that allows only scripts",
            scripts_only: true,
            advice: "Work without storage and cookies.",
            ..LENIENT
        },
        with("a host that listens late", Fault::ListensLate, STANDARD.advice),
        with(
            "a host that sends no input",
            Fault::NoInput,
            "Draw the result without waiting for the input.",
        ),
        with(
            "a host that drops _meta",
            Fault::DropsMeta,
            "Draw the result without its `_meta`, and fetch that data by a tool.",
        ),
        with(
            "a host that passes on only content",
            Fault::ContentOnly,
            "Mirror the data as JSON in a text block, and fall back to that.",
        ),
    ]
};

impl Scenario {
    pub fn needs_handshake(&self) -> bool {
        self.profile != Profile::OpenAiOnly
    }

    pub fn listens_late(&self) -> bool {
        self.fault == Some(Fault::ListensLate)
    }
}
