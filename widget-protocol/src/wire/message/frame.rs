//! The frame that a view lives in, and ways out of it.

use super::*;

objects! {
    /// Opens a link outside the frame.
    OpenLink { url: String = "url" }
    /// Offers the user resources to save.
    DownloadFile { contents: Any = "contents" }
    /// A block that holds a resource whole.
    EmbeddedResource { kind: String = "type", resource: Resource<P> = "resource" }
    /// A resource: its `text`, or a `blob` in base64.
    Resource {
        uri: String = "uri",
        mime_type: String = "mimeType",
        text: Option<String> = "text",
        blob: Option<Any> = "blob",
    }
    /// Asks for a display mode.
    RequestDisplayMode { mode: DisplayMode = "mode" }
    /// The display mode that the host granted.
    GrantedMode { mode: DisplayMode = "mode" }
    /// Saves the view's private state.
    SetViewState { state: Any = "state" }
    /// Reports the view's size in pixels.
    SizeChanged { width: Option<f64> = "width", height: f64 = "height" }
    /// Asks the host to close the view.
    RequestTeardown {}
    /// Writes to the host's log.
    Log { level: LogLevel = "level", data: Any = "data" }
}

messages! {
    OpenLink = OPEN_LINK -> Acceptance;
    DownloadFile = DOWNLOAD_FILE -> Acceptance;
    RequestDisplayMode = REQUEST_DISPLAY_MODE -> GrantedMode;
    SetViewState = SET_VIEW_STATE -> Empty;
    SizeChanged = SIZE_CHANGED;
    RequestTeardown = REQUEST_TEARDOWN;
    Log = LOG;
}
