//! Every method of the bridge.

#![allow(missing_docs, reason = "each is named after the method that it holds")]

// Requests from view to host.
pub const INITIALIZE: &str = "ui/initialize";
pub const OPEN_LINK: &str = "ui/open-link";
pub const MESSAGE: &str = "ui/message";
pub const UPDATE_MODEL_CONTEXT: &str = "ui/update-model-context";
pub const REQUEST_DISPLAY_MODE: &str = "ui/request-display-mode";
pub const DOWNLOAD_FILE: &str = "ui/download-file";
pub const SET_VIEW_STATE: &str = "ui/set-view-state";
pub const CREATE_MESSAGE: &str = "sampling/createMessage";
pub const READ_RESOURCE: &str = "resources/read";
pub const LIST_RESOURCES: &str = "resources/list";
pub const LIST_RESOURCE_TEMPLATES: &str = "resources/templates/list";
pub const LIST_PROMPTS: &str = "prompts/list";

// Notifications from view to host.
pub const INITIALIZED: &str = "ui/notifications/initialized";
pub const SIZE_CHANGED: &str = "ui/notifications/size-changed";
pub const REQUEST_TEARDOWN: &str = "ui/notifications/request-teardown";
pub const LOG: &str = "notifications/message";

// Requests from host to view.
pub const RESOURCE_TEARDOWN: &str = "ui/resource-teardown";

// Notifications from host to view.
pub const TOOL_INPUT: &str = "ui/notifications/tool-input";
pub const TOOL_INPUT_PARTIAL: &str = "ui/notifications/tool-input-partial";
pub const TOOL_RESULT: &str = "ui/notifications/tool-result";
pub const TOOL_CANCELLED: &str = "ui/notifications/tool-cancelled";
pub const HOST_CONTEXT_CHANGED: &str = "ui/notifications/host-context-changed";
pub const RESOURCES_CHANGED: &str = "notifications/resources/list_changed";
pub const PROMPTS_CHANGED: &str = "notifications/prompts/list_changed";

// Either way.
pub const PING: &str = "ping";
pub const CALL_TOOL: &str = "tools/call";
pub const LIST_TOOLS: &str = "tools/list";
pub const TOOLS_CHANGED: &str = "notifications/tools/list_changed";
pub const PROGRESS: &str = "notifications/progress";
pub const CANCELLED: &str = "notifications/cancelled";
