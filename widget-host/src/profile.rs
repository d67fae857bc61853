//! Kinds of host, and ways in which they misbehave.

use widget_protocol::wire::Feature;

/// A simulated kind of host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// The whole standard bridge, and no `window.openai`.
    Strict,
    /// Like ChatGPT: the stable bridge, and all of `window.openai`. It tells the view all by both.
    ChatGpt,
    /// `window.openai`, and a parent window that never answers.
    OpenAiOnly,
    /// Tool calls and links over the bridge, only the links advertised, and an empty context.
    Minimal,
}

impl Profile {
    /// Every profile, for a test to loop over.
    pub const ALL: [Self; 4] = [Self::Strict, Self::ChatGpt, Self::OpenAiOnly, Self::Minimal];

    pub(crate) fn has_bridge(self) -> bool {
        self != Self::OpenAiOnly
    }

    pub(crate) fn has_openai(self) -> bool {
        matches!(self, Self::ChatGpt | Self::OpenAiOnly)
    }

    pub(crate) fn serves_on_bridge(self, feature: Feature) -> bool {
        use Feature::*;
        match self {
            Self::Strict => true,
            Self::ChatGpt => !matches!(feature, Download | Sampling | SavedState | Close),
            Self::OpenAiOnly => false,
            Self::Minimal => matches!(feature, CallTool | OpenLink),
        }
    }
}

/// Something that a real host has been seen to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It has this feature by no route.
    Lacks(Feature),
    /// It has this feature only on `window.openai`, if there.
    LacksOnBridge(Feature),
    /// It says no to this feature.
    Refuses(Feature),
    /// It takes requests for this feature, and never answers.
    Ignores(Feature),
    /// It misses the first `ui/initialize`.
    ListensLate,
    /// It sends no tool input.
    NoInput,
    /// It sends the tool input as JSON text.
    InputAsText,
    /// It sends input and result only as `window.openai` globals.
    ResultOnlyInGlobals,
    /// It strips results to `content` and `isError`.
    ContentOnly,
    /// It drops the results' `_meta`.
    DropsMeta,
    /// It follows the view's own calls with input and result notifications.
    EchoesCalls,
    /// It answers every request for a display mode with `inline`.
    StaysInline,
    /// It saves at most this many bytes of state.
    StateCap(usize),
}
