//! What can go wrong between a view and its host.

use std::fmt;

use widget_protocol::wire::{code, method};

/// The result of asking the host for something.
pub type Result<T, E = HostError> = std::result::Result<T, E>;

/// Why a request to the host, or a tool call, gave no value. It displays as a sentence for users.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostError {
    /// The host does not have this feature, named here.
    Unsupported(String),
    /// The host or its user said no.
    Refused {
        /// The JSON-RPC error code, if the refusal came as one.
        code: Option<i32>,
        /// The host's words; may be empty.
        message: String,
    },
    /// The tool ran and failed, with this message.
    ToolFailed(String),
    /// What came back does not fit the type, as described.
    Undecodable(String),
    /// The value cannot be sent as JSON, as described. Nothing was sent.
    Unencodable(String),
    /// The message is past the limit described.
    TooLarge(String),
    /// No answer came in time. The host may still have acted.
    TimedOut,
    /// There is no host to ask: the handshake failed, or the view was torn down.
    Closed,
}

impl HostError {
    /// Whether the request or its reply went missing on the way. A refusal may be the user's own.
    pub(crate) fn is_lost(&self) -> bool {
        matches!(
            self,
            Self::TimedOut
                | Self::Refused { code: Some(code::INTERNAL_ERROR | code::TIMED_OUT), .. }
        )
    }

    pub(crate) fn no_data() -> Self {
        Self::Undecodable("the tool's result came without its data".into())
    }
}

impl fmt::Display for HostError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (lead, detail) = match self {
            Self::Unsupported(feature) if feature == method::MESSAGE => {
                ("This host takes no messages from widgets. Type yours in the message box.", "")
            }
            Self::Unsupported(feature) => ("This host does not support ", feature.as_str()),
            Self::Refused { message, .. } if message.is_empty() => ("The host refused.", ""),
            Self::Refused { message, .. } => ("The host refused: ", message.as_str()),
            Self::ToolFailed(message) if message.is_empty() => ("The tool failed.", ""),
            Self::ToolFailed(message) => ("", message.as_str()),
            Self::Undecodable(why) => ("The data is not what this widget expects: ", why.as_str()),
            Self::Unencodable(why) => ("The data cannot be sent: ", why.as_str()),
            Self::TooLarge(limit) => ("The data is past a limit: ", limit.as_str()),
            Self::TimedOut => ("The host did not answer in time.", ""),
            Self::Closed => ("This widget is not connected to its host.", ""),
        };
        f.write_str(lead)?;
        f.write_str(detail)
    }
}

impl std::error::Error for HostError {}
