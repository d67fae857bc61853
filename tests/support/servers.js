// Starts the servers under test, and reads what was built.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

export const root = join(import.meta.dirname, "../..");
export const target = join(root, "target");

/** A built page. `tests/run` puts the test-only builds under target/e2e. */
export const page = (name, folder = "dist") => readFileSync(join(root, folder, `${name}.html`), "utf8");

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

export async function connect(url, options) {
  const client = new Client({ name: "test-client", version: "1.0.0" }, options);
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  return client;
}

/** Starts an MCP server, and connects the official client to it. */
export async function serve(command, args) {
  const { match, stop } = await start(command, args, / is serving (\S+)/);
  const client = await connect(match[1]);
  return {
    url: match[1],
    client,
    call: (name, args) => client.callTool({ name, arguments: args }),
    stop: () => client.close().then(() => stop()),
  };
}

export const galleryBinary = join(target, "release/gallery");
export const gallery = () => serve(galleryBinary, ["--port", "0"]);

/** Does what a host does when the model calls a tool with a widget. */
export async function open(server, name, input) {
  const { tools } = await server.client.listTools();
  const uri = tools.find((tool) => tool.name === name)._meta.ui.resourceUri;
  const { contents } = await server.client.readResource({ uri });
  return { html: contents[0].text, server: server.url, input, result: await server.call(name, input) };
}
