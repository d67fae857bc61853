//! What a host may offer, and by which routes.

use super::method;

/// Something that a host may or may not offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// Calling the server's tools.
    CallTool,
    /// Reading the server's resources.
    ReadResource,
    /// Sending a message that starts a turn.
    Message,
    /// Telling the model something without starting a turn.
    ModelContext,
    /// Opening a link outside the frame.
    OpenLink,
    /// Saving a file to the user's device.
    Download,
    /// Changing the display mode.
    DisplayMode,
    /// Asking the host's model for a completion.
    Sampling,
    /// Writing to the host's log.
    Logging,
    /// Keeping state across a remount.
    SavedState,
    /// Asking to be closed.
    Close,
    /// Uploading a file to the conversation.
    UploadFile,
    /// Picking from the user's file library.
    SelectFiles,
    /// Getting a file's temporary URL.
    FileUrl,
    /// Opening a widget in the host's modal.
    Modal,
    /// The host's payment sheet.
    Checkout,
    /// Setting the link out of fullscreen.
    OpenInApp,
}

impl Feature {
    /// Every feature.
    pub const ALL: [Self; 17] = {
        use Feature::*;
        [
            CallTool,
            ReadResource,
            Message,
            ModelContext,
            OpenLink,
            Download,
            DisplayMode,
            Sampling,
            Logging,
            SavedState,
            Close,
            UploadFile,
            SelectFiles,
            FileUrl,
            Modal,
            Checkout,
            OpenInApp,
        ]
    };

    /// Its method on the bridge.
    #[inline]
    pub const fn method(self) -> Option<&'static str> {
        Some(match self {
            Self::CallTool => method::CALL_TOOL,
            Self::ReadResource => method::READ_RESOURCE,
            Self::Message => method::MESSAGE,
            Self::ModelContext => method::UPDATE_MODEL_CONTEXT,
            Self::OpenLink => method::OPEN_LINK,
            Self::Download => method::DOWNLOAD_FILE,
            Self::DisplayMode => method::REQUEST_DISPLAY_MODE,
            Self::Sampling => method::CREATE_MESSAGE,
            Self::Logging => method::LOG,
            Self::SavedState => method::SET_VIEW_STATE,
            Self::Close => method::REQUEST_TEARDOWN,
            _ => return None,
        })
    }

    /// The key of `hostCapabilities` that advertises it.
    #[inline]
    pub const fn capability(self) -> Option<&'static str> {
        Some(match self {
            Self::CallTool => "serverTools",
            Self::ReadResource => "serverResources",
            Self::Message => "message",
            Self::ModelContext => "updateModelContext",
            Self::OpenLink => "openLinks",
            Self::Download => "downloadFile",
            Self::Sampling => "sampling",
            Self::Logging => "logging",
            Self::SavedState => "viewState",
            _ => return None,
        })
    }

    /// Its method on `window.openai`.
    #[inline]
    pub const fn member(self) -> Option<&'static str> {
        Some(match self {
            Self::CallTool => member::CALL_TOOL,
            Self::Message => member::SEND_FOLLOW_UP_MESSAGE,
            Self::ModelContext | Self::SavedState => member::SET_WIDGET_STATE,
            Self::OpenLink => member::OPEN_EXTERNAL,
            Self::DisplayMode => member::REQUEST_DISPLAY_MODE,
            Self::Close => member::REQUEST_CLOSE,
            Self::UploadFile => member::UPLOAD_FILE,
            Self::SelectFiles => member::SELECT_FILES,
            Self::FileUrl => member::GET_FILE_DOWNLOAD_URL,
            Self::Modal => member::REQUEST_MODAL,
            Self::Checkout => member::REQUEST_CHECKOUT,
            Self::OpenInApp => member::SET_OPEN_IN_APP_URL,
            _ => return None,
        })
    }
}

/// The methods of `window.openai`.
#[allow(missing_docs, reason = "each is named after the method that it holds")]
pub mod member {
    pub const CALL_TOOL: &str = "callTool";
    pub const SEND_FOLLOW_UP_MESSAGE: &str = "sendFollowUpMessage";
    /// The first name of `sendFollowUpMessage`.
    pub const SEND_FOLLOWUP_TURN: &str = "sendFollowupTurn";
    pub const OPEN_EXTERNAL: &str = "openExternal";
    pub const REQUEST_DISPLAY_MODE: &str = "requestDisplayMode";
    pub const NOTIFY_INTRINSIC_HEIGHT: &str = "notifyIntrinsicHeight";
    pub const REQUEST_CLOSE: &str = "requestClose";
    pub const SET_WIDGET_STATE: &str = "setWidgetState";
    pub const REQUEST_MODAL: &str = "requestModal";
    pub const SET_OPEN_IN_APP_URL: &str = "setOpenInAppUrl";
    pub const UPLOAD_FILE: &str = "uploadFile";
    pub const SELECT_FILES: &str = "selectFiles";
    pub const GET_FILE_DOWNLOAD_URL: &str = "getFileDownloadUrl";
    pub const REQUEST_CHECKOUT: &str = "requestCheckout";
}
