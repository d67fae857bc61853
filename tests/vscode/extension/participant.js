// Plays the model in VS Code's chat. The message `call TOOL {json}` calls a tool of the MCP server, and
// any other is only acknowledged. Each turn is added, as a line of JSON, to the file $CHAT_TRANSCRIPT.
const { appendFileSync } = require("node:fs");
const { chat, lm, window } = require("vscode");

/** VS Code sends no message until the default vendor offers a model. Nothing ever asks this one. */
const MODEL = {
  id: "none",
  name: "No model",
  family: "none",
  version: "1",
  maxInputTokens: 100_000,
  maxOutputTokens: 100_000,
  capabilities: { toolCalling: true },
  isDefault: true,
  isUserSelectable: true,
};

/** What VS Code puts before the tools of the MCP server that the driver configures. */
const PREFIX = "mcp_gallery_";

const toolNames = () => lm.tools.flatMap(({ name }) => (name.startsWith(PREFIX) ? [name.slice(PREFIX.length)] : []));

async function answer({ prompt, references, toolInvocationToken }, _history, response, cancellation) {
  const turn = { prompt, attachments: references.map(({ value }) => value), tools: toolNames() };
  const call = prompt.match(/^call (?<tool>\w+) (?<input>.+)$/s)?.groups;
  try {
    if (call)
      await lm.invokeTool(PREFIX + call.tool, { input: JSON.parse(call.input), toolInvocationToken }, cancellation);
  } catch (error) {
    turn.error = String(error);
  }
  response.markdown(turn.error ?? "Noted.");
  appendFileSync(process.env.CHAT_TRANSCRIPT, `${JSON.stringify(turn)}\n`);
}

exports.activate = ({ subscriptions }) => {
  subscriptions.push(
    lm.registerLanguageModelChatProvider("copilot", {
      provideLanguageModelChatInformation: () => [MODEL],
      provideLanguageModelChatResponse: () => Promise.reject(new Error("There is no model.")),
      provideTokenCount: (_model, text) => Promise.resolve(String(text).length),
    }),
    chat.createChatParticipant("test.scripted", answer),
    window.setStatusBarMessage("The scripted chat is ready"),
  );
};
