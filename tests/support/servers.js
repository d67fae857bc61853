// Starts the servers under test, and reads what was built.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { inflateRawSync } from "node:zlib";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export const root = join(import.meta.dirname, "../..");
export const target = join(root, "target");

/** A built page. `tests/run` puts the test-only builds under target/e2e. */
export const page = (name, folder = "dist") => readFileSync(join(root, folder, `${name}.html`), "utf8");

function fromBase85(text) {
  const digits = Array.from(Buffer.from(text), (code) => code - 37 - (code > 60) - (code > 92));
  const word = (_, index) => digits.slice(5 * index, 5 * index + 5).reduce((sum, digit) => sum * 85 + digit);
  return Uint32Array.from({ length: digits.length / 5 }, word);
}

/** The compressed parts of a page, by name. */
export const payloads = (html) =>
  Object.fromEntries(
    Array.from(html.matchAll(/text\/plain" id="widget-(\w+)">([^<]*)/g), ([, name, text]) => [
      name,
      inflateRawSync(fromBase85(text)),
    ]),
  );

export const manifest = (folder = "dist") => JSON.parse(readFileSync(join(root, folder, "manifest.json"), "utf8"));

export async function freePort() {
  const spare = createServer().listen(0, "127.0.0.1");
  await once(spare, "listening");
  const { port } = spare.address();
  await once(spare.close(), "close");
  return port;
}

/** Runs a program until its standard error matches `ready`. */
export async function start(command, args, ready, options = {}) {
  const child = spawn(command, args, { cwd: root, stdio: ["ignore", "ignore", "pipe"], ...options });
  const exited = once(child, "exit");
  const log = [];
  const match = await new Promise((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      log.push(line);
      if (ready.test(line)) resolve(line.match(ready));
    });
    exited.then(() => reject(new Error(`${command} ended:\n${log.join("\n")}`)), reject);
  });
  return { match, log, child, stop: (signal) => (child.kill(signal), exited) };
}

/** What a client that shows widgets declares. */
export const APPS = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } } };

export async function connect(url, options, headers) {
  const client = new Client({ name: "test-client", version: "1.0.0" }, { capabilities: APPS, ...options });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return client;
}

/** Ways to connect the official client: to `url` in each era, and over stdio to a new `command`. */
export const transports = (url, command, args = [], database = join(scratch(), "db"), options = {}) => ({
  "HTTP, 2025-11-25": () => connect(url, options),
  "HTTP, 2026-07-28": () => connect(url, { versionNegotiation: { mode: { pin: "2026-07-28" } }, ...options }),
  async stdio() {
    const client = new Client({ name: "test-client", version: "1.0.0" }, { capabilities: APPS, ...options });
    const all = ["--stdio", "--log", "off", "--database", database, ...args];
    await client.connect(new StdioClientTransport({ command, args: all, cwd: root }));
    return client;
  },
});

/** A new folder, removed when the process ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "widget-test-"));
  scratches.push(folder);
  return folder;
}
const scratches = [];
process.on("exit", () => scratches.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** Starts an MCP server. Ours get a database of their own, unless `env` names one. */
export async function listen(command, args, { env, ...options } = {}) {
  env = { ...process.env, WIDGET_DATABASE: join(scratch(), "widget.sqlite"), ...env };
  const running = await start(command, args, / is serving (\S+)/, { env, ...options });
  return { ...running, url: running.match[1] };
}

/** Starts an MCP server, and connects the official client to it. */
export async function serve(command, args, options) {
  const running = await listen(command, args, options);
  const client = await connect(running.url);
  return {
    ...running,
    client,
    call: (name, args, _meta, options) => client.callTool({ name, arguments: args, _meta }, options),
    stop: () => client.close().then(() => running.stop()),
  };
}

export const galleryBinary = process.env.E2E_GALLERY ?? join(target, "debug/gallery");
export const provingBinary = process.env.E2E_PROVING ?? join(target, "debug/proving-server");
export const gallery = (args = [], options) => serve(galleryBinary, ["--port", "0", ...args], options);
export const proving = (args = [], options) => serve(provingBinary, ["--port", "0", ...args], options);

/** Posts any body with any headers, as no well-behaved client would. */
export function post(url, body, headers) {
  return new Promise((resolve, reject) => {
    headers = { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers };
    request(url, { method: "POST", headers }, (response) => {
      const { statusCode: status, headers } = response;
      text(response).then((text) => resolve({ status, headers, text, json: () => JSON.parse(text) }), reject);
    })
      .on("error", reject)
      .end(
        typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify({ jsonrpc: "2.0", id: 1, ...body }),
      );
  });
}

export const toolCall = (name, args = {}, _meta) => ({
  method: "tools/call",
  params: { name, arguments: args, _meta },
});

/** Does what a host does when the model calls a tool with a widget. */
export async function open(server, name, input) {
  const { tools } = await server.client.listTools();
  const uri = tools.find((tool) => tool.name === name)._meta.ui.resourceUri;
  const { contents } = await server.client.readResource({ uri });
  return { html: contents[0].text, server: server.url, input, result: await server.call(name, input) };
}
