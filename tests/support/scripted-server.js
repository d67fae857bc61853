// An MCP server that says whatever it is given, right or wrong.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const SAFE = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };

/** A page that does all that the standard asks. Each option replaces or adds to a part of it. */
export function handWritten({ head = "", before = "", hello, show, height, confirm = true, retry = true } = {}) {
  hello ??= { appInfo: { name: "w", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" };
  height ??= "document.documentElement.scrollHeight";
  show ??= `document.body.textContent = result.content[0].text`;
  return `<!DOCTYPE html><html><head>${head}</head><body><script>
    ${before};
    const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
    const ask = () => post({ id: 1, method: "ui/initialize", params: ${JSON.stringify(hello)} });
    const show = (result) => { ${show} };
    const timer = ${retry} && setInterval(ask, 200);
    addEventListener("message", ({ data }) => {
      if (data.method === "ui/notifications/tool-result") show(data.params);
      if (data.id !== 1 || !data.result) return;
      clearInterval(timer);
      if (${confirm}) post({ method: "ui/notifications/initialized" });
      const report = () => post({ method: "ui/notifications/size-changed", params: { height: ${height} } });
      new ResizeObserver(report).observe(document.body);
    });
    const fromOpenAi = window.openai?.toolResponseMetadata?.mcp_tool_result;
    if (fromOpenAi) show(fromOpenAi), openai.notifyIntrinsicHeight(40);
    ask();
  </script></body></html>`;
}

/** Each entry is a tool with a widget of its name. `tool`, `resource` and `result` go over sound defaults. */
export async function scriptedServer(t, entries) {
  const calls = [];
  const uri = (name) => entries[name].uri ?? `ui://${name}/page.html`;
  const tool = (name) => ({
    name,
    inputSchema: { type: "object" },
    annotations: SAFE,
    _meta: { ui: { resourceUri: uri(name) } },
    ...entries[name].tool,
  });
  const answers = {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities: { tools: {}, resources: {} },
      serverInfo: { name: "s", version: "1" },
    }),
    // One tool a page, as a server may.
    "tools/list": ({ cursor = "0" }) => {
      const names = Object.keys(entries);
      return {
        tools: names.slice(+cursor, +cursor + 1).map(tool),
        nextCursor: names[+cursor + 1] && String(+cursor + 1),
      };
    },
    "tools/call": (call) => (
      calls.push(call),
      { content: [{ type: "text", text: "Hello" }], _meta: { extra: "More" }, ...entries[call.name].result }
    ),
    "resources/read": (params) => {
      const { html = handWritten(), resource } = entries[Object.keys(entries).find((name) => uri(name) === params.uri)];
      return (
        html && { contents: [{ uri: params.uri, mimeType: "text/html;profile=mcp-app", text: html, ...resource }] }
      );
    },
  };
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params = {} } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    const result = answers[method]?.(params);
    const reply = result ? { result } : { error: { code: -32602, message: "Not found" } };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, calls };
}
