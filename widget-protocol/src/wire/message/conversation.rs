//! What a view tells the model.

use super::*;

objects! {
    /// Sends a message, which starts a turn.
    SendMessage { role: String = "role", content: Vec<Block<P>> = "content" }
    /// Replaces what the model knows about the view.
    UpdateModelContext {
        content: Vec<Block<P>> = "content",
        structured_content: Option<Any> = "structuredContent",
    }
    /// The result of a request that a host may refuse without an error.
    Acceptance {
        is_error: Option<bool> = "isError",
        message: Option<String> = "message",
    }
    /// A content block, as far as text goes. [`Content`](crate::wire::Content) has the other kinds.
    Block {
        kind: String = "type",
        text: String = "text",
        annotations: Option<Annotations<P>> = "annotations",
    }
    /// Who a block is for: a list of roles.
    Annotations { audience: Any = "audience" }

    /// Asks the host's model for a completion.
    CreateMessage {
        messages: Vec<SamplingMessage<P>> = "messages",
        max_tokens: f64 = "maxTokens",
        system_prompt: Option<String> = "systemPrompt",
        tools: Option<Any> = "tools",
    }
    /// A message to the host's model. Its content is one block, or an array of them.
    SamplingMessage { role: String = "role", content: Any = "content" }
    /// What the host's model answered.
    CreateMessageResult {
        role: String = "role",
        content: Any = "content",
        model: String = "model",
        stop_reason: Option<String> = "stopReason",
    }
    /// A block in which the host's model asks for a tool.
    ToolUse { id: String = "id", name: String = "name", input: Any = "input" }
    /// A block that answers a [`ToolUse`].
    ToolUseResult {
        kind: String = "type",
        tool_use_id: String = "toolUseId",
        content: Vec<Block<P>> = "content",
    }
}

messages! {
    SendMessage = MESSAGE -> Acceptance;
    UpdateModelContext = UPDATE_MODEL_CONTEXT -> Acceptance;
    CreateMessage = CREATE_MESSAGE -> CreateMessageResult;
}

impl<P: Payload> Block<P> {
    /// A block of text.
    pub fn of_text(text: &str) -> Self {
        Self::new("text", text, None)
    }

    /// A block of text that is meant for the model, and not for the user to read.
    pub fn for_assistant(text: &str) -> Self {
        Self::new("text", text, Some(&Annotations::new(&P::array(&[P::string("assistant")]))))
    }

    /// The text of those blocks that have any.
    pub fn joined(blocks: &[Self], separator: &str) -> String {
        // `join` would add a kilobyte to every page.
        let (mut joined, mut lead) = (String::new(), "");
        for text in blocks.iter().filter_map(Self::text) {
            joined.push_str(std::mem::replace(&mut lead, separator));
            joined.push_str(&text);
        }
        joined
    }

    /// Whether the user is among its readers, as they are unless it names others.
    pub fn is_for_user(&self) -> bool {
        let is_user = |role: &P| role.as_string().is_some_and(|role| role == "user");
        self.annotations().audience().is_none_or(|roles| roles.items().iter().any(is_user))
    }
}
