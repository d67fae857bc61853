//! The globals of `window.openai`, and the arguments and values of its [members](crate::wire::member).

use super::*;

objects! {
    /// The globals. An `openai:set_globals` event holds those that have changed.
    Globals {
        theme: Option<Any> = "theme",
        locale: Option<Any> = "locale",
        display_mode: Option<Any> = "displayMode",
        max_height: Option<Any> = "maxHeight",
        safe_area: Option<SafeArea<P>> = "safeArea",
        user_agent: Option<UserAgent<P>> = "userAgent",
        view: Option<View<P>> = "view",
        widget_state: Option<Any> = "widgetState",
        tool_input: Option<Any> = "toolInput",
        tool_output: Option<Any> = "toolOutput",
        tool_response_metadata: Option<Any> = "toolResponseMetadata",
    }
    /// The edges that are covered.
    SafeArea { insets: Any = "insets" }
    /// What the user is on.
    UserAgent { device: Option<Device<P>> = "device", capabilities: Option<Any> = "capabilities" }
    /// The kind of device: `mobile`, `tablet` or `desktop`.
    Device { kind: String = "type" }
    /// Where this copy of the widget is shown, and with what.
    View { params: Option<Any> = "params" }
    /// A `toolResponseMetadata` that holds the whole result, under either of its names.
    ResponseMetadata {
        mcp_tool_result: Option<Any> = "mcp_tool_result",
        call_tool_result: Option<Any> = "call_tool_result",
    }
    /// What early versions of `callTool` gave.
    EarlyToolResult { text: String = "result", meta: Option<Any> = "meta" }

    /// The widget state in the form of which the model reads only a part.
    WidgetState {
        model_content: Option<Any> = "modelContent",
        private_content: Option<Any> = "privateContent",
        image_ids: Option<Any> = "imageIds",
    }
    /// The argument of `sendFollowUpMessage`.
    FollowUp { prompt: String = "prompt" }
    /// The argument of `openExternal` and `setOpenInAppUrl`.
    Link { href: String = "href" }
    /// The argument of `requestModal`.
    Modal { params: Any = "params", template: Option<String> = "template" }
    /// The second argument of `uploadFile`.
    UploadOptions { library: bool = "library" }
    /// The value of `uploadFile`, and the argument of `getFileDownloadUrl`.
    File { file_id: String = "fileId" }
    /// The value of `getFileDownloadUrl`.
    FileUrl { download_url: String = "downloadUrl" }
}
