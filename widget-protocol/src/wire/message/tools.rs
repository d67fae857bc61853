//! Tool calls, in either direction, and the call that opened the view.

use super::*;

objects! {
    /// Calls a tool of the server, or of the view.
    CallTool {
        name: String = "name",
        arguments: Any = "arguments",
        meta: Option<RequestMeta<P>> = "_meta",
    }
    /// What a tool gave. As a notification, it is the result of the call that opened the view.
    ToolResult {
        content: Vec<Block<P>> = "content",
        structured_content: Option<Any> = "structuredContent",
        is_error: Option<bool> = "isError",
        meta: Option<Any> = "_meta",
    }
    /// The arguments of the call that opened the view.
    ToolInput { arguments: Any = "arguments" }
    /// Those arguments, as far as the model has written them.
    ToolInputPartial { arguments: Any = "arguments" }
    /// Says that the call that opened the view was cancelled.
    ToolCancelled { reason: Option<String> = "reason" }
    /// A tool, as it is listed.
    ToolDefinition {
        name: String = "name",
        description: String = "description",
        input_schema: Any = "inputSchema",
    }
}

messages! {
    CallTool = CALL_TOOL -> ToolResult;
    ToolResult = TOOL_RESULT;
    ToolInput = TOOL_INPUT;
    ToolInputPartial = TOOL_INPUT_PARTIAL;
    ToolCancelled = TOOL_CANCELLED;
}

impl<P: Payload> ToolResult<P> {
    /// Its text, a block to a line.
    pub fn text(&self) -> String {
        Block::joined(&self.content(), "\n")
    }

    /// Its text, without the blocks that are marked for others than the user.
    pub fn text_for_user(&self) -> String {
        let mut blocks = self.content();
        blocks.retain(Block::is_for_user);
        Block::joined(&blocks, "\n")
    }
}
