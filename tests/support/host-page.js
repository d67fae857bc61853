// The page that plays host: the official AppBridge and MCP client around a sandboxed frame.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const info = { name: "test-host", version: "1.0.0" };

/** All that the view has posted. */
window.sent = [];
window.addEventListener("message", ({ source, data }) => {
  if (source === window.frame?.contentWindow) window.sent.push(data);
});

/** Adds an empty frame, which with `storage` shares the host's origin. `load` gives it a page, with `head` spliced in as hosts do. */
window.addFrame = (storage) => {
  window.frame?.remove();
  const frame = (window.frame = document.createElement("iframe"));
  frame.setAttribute("sandbox", storage ? "allow-scripts allow-same-origin" : "allow-scripts");
  frame.style.cssText = "display:block;width:100%;height:150px;border:0";
  document.body.append(frame);
  return frame;
};

window.load = (html, head) => {
  window.frame.srcdoc = html.replace("<head>", () => `<head>${head}`);
};

/** Mounts a page under AppBridge, which passes the view's calls on to `server` if there is one. */
window.mount = async ({ html, head, server, input, result, context = {}, capabilities = {}, prepare, storage }) => {
  let client = null;
  if (server) {
    client = window.client = new Client(info, {
      capabilities: { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } } },
    });
    await client.connect(new StreamableHTTPClientTransport(new URL(server, location.href)));
  }
  const frame = window.addFrame(storage);
  const bridge = new AppBridge(client, info, { serverTools: {}, ...capabilities }, { hostContext: context });
  window.bridge = bridge;
  if (context.theme) document.documentElement.style.colorScheme = context.theme;
  bridge.onsizechange = ({ height }) => window.isFullscreen || (frame.style.height = `${height}px`);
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

/**
 * Mounts a page under a host that `behave` scripts by hand, to do what AppBridge never would. It
 * gets each message from the view, and returns true for those that it has dealt with.
 */
window.mountScripted = ({ html, head, behave, data }) => {
  const frame = window.addFrame();
  const post = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const host = (window.host = {
    frame,
    data,
    post,
    reply: ({ id }, result) => (post({ id, result }), true),
    fail: ({ id }, code, message) => (post({ id, error: { code, message } }), true),
    notify: (name, params) => (post({ method: `ui/notifications/${name}`, params }), true),
    welcome: (request, hostCapabilities = {}, hostContext = {}) =>
      host.reply(request, { protocolVersion: "2026-01-26", hostInfo: info, hostCapabilities, hostContext }),
  });
  const script = behave ? new Function(`return ${behave}`)() : () => false;
  window.addEventListener("message", ({ source, data: message }) => {
    if (source !== frame.contentWindow || script(message, host)) return;
    if (message.method === "ui/initialize") host.welcome(message);
    else if (message.method === "ui/notifications/initialized") {
      if (data.input) host.notify("tool-input", { arguments: data.input });
      if (data.result) host.notify("tool-result", data.result);
    } else if (message.method === "ui/notifications/size-changed") frame.style.height = `${message.params.height}px`;
    else if (message.method && "id" in message) host.fail(message, -32601, "Method not found");
  });
  window.load(html, head);
};
