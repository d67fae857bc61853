// The page that plays host: the official AppBridge and MCP client around a sandboxed frame.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const info = { name: "test-host", version: "1.0.0" };

/** All that the view has posted. */
window.sent = [];
window.addEventListener("message", ({ source, data }) => {
  if (source === window.frame?.contentWindow) window.sent.push(data);
});

/** Adds an empty frame. `load` gives it a page, with `head` spliced in as hosts do. */
window.addFrame = () => {
  window.frame?.remove();
  const frame = (window.frame = document.createElement("iframe"));
  frame.setAttribute("sandbox", "allow-scripts");
  frame.style.cssText = "display:block;width:100%;height:150px;border:0";
  document.body.append(frame);
  return frame;
};

window.load = (html, head) => {
  window.frame.srcdoc = html.replace("<head>", () => `<head>${head}`);
};

/** Mounts a page under AppBridge, which passes the view's calls on to `server` if there is one. */
window.mount = async ({ html, head, server, input, result, context = {}, capabilities = {}, prepare }) => {
  let client = null;
  if (server) {
    client = new Client(info);
    await client.connect(new StreamableHTTPClientTransport(new URL(server, location.href)));
  }
  const frame = window.addFrame();
  const bridge = new AppBridge(client, info, { serverTools: {}, ...capabilities }, { hostContext: context });
  window.bridge = bridge;
  if (context.theme) document.documentElement.style.colorScheme = context.theme;
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.oninitialized = () => {
    window.initialized = true;
    if (input) bridge.sendToolInput({ arguments: input });
    if (result) bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  if (prepare) new Function(`return ${prepare}`)()(bridge);
  window.loadedAt = performance.timeOrigin + performance.now();
  window.load(html, head);
};
