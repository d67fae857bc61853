// Our dice server beside the same tools on the official TypeScript and Python SDKs, interleaved in one run.
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { listen, manifest, target, toolCall } from "../tests/support/servers.js";
import { machine, median, rounds, spread, table } from "./report.js";

const [CONNECTIONS, SECONDS, ROUNDS] = [32, 2, rounds(5)];

const MODERN = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};
const { uri } = manifest().widgets.find(({ name }) => name === "dice");
const loads = {
  "Calls, 2025-11-25": [toolCall("roll_dice", { sides: 1000 }), "2025-11-25", '"value":'],
  "Calls, 2026-07-28": [toolCall("roll_dice", { sides: 1000 }, MODERN), "2026-07-28", '"value":'],
  "Page reads": [{ method: "resources/read", params: { uri } }, "2025-11-25", "</html>"],
};

/** Raw sockets, since an HTTP client would take most of the machine from the server. */
async function rate(url, [message, revision, proof]) {
  const { port } = new URL(url);
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, ...message });
  const request = [
    "POST /mcp HTTP/1.1",
    `Host: 127.0.0.1:${port}`,
    "Content-Type: application/json",
    "Accept: application/json, text/event-stream",
    `MCP-Protocol-Version: ${revision}`,
    `Mcp-Method: ${message.method}`,
    `Mcp-Name: ${message.params.name ?? message.params.uri}`,
    `Content-Length: ${body.length}`,
    `\r\n${body}`,
  ].join("\r\n");

  const started = performance.now();
  let answered = 0;
  const drive = () =>
    new Promise((resolve, reject) => {
      const socket = connect({ port, host: "127.0.0.1", noDelay: true }).on("error", reject);
      let [tail, remaining] = ["", undefined];
      socket.write(request);
      socket.on("data", (chunk) => {
        if (remaining === undefined) {
          const headEnd = chunk.indexOf("\r\n\r\n") + 4;
          const length = chunk.toString("latin1", 0, headEnd).match(/content-length: (\d+)/i)?.[1];
          remaining = length ? headEnd + Number(length) : Infinity;
        }
        remaining -= chunk.length;
        tail = tail.slice(-1000) + chunk.toString("latin1", Math.max(0, chunk.length - 1000));
        if (remaining > 0 && !tail.endsWith("\r\n0\r\n\r\n")) return;
        if (!tail.includes(proof)) return reject(new Error(`${url} answered ${tail}`));
        [tail, remaining] = ["", undefined];
        answered++;
        if (performance.now() - started < SECONDS * 1000) socket.write(request);
        else socket.end(resolve);
      });
    });
  await Promise.all(Array.from({ length: CONNECTIONS }, drive));
  return (1000 * answered) / (performance.now() - started);
}

const peakMegabytes = ({ child }) =>
  readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1] / 1024;

// Ours keeps its guards and its log. Only the rate limit is raised, since all load is one caller's.
const servers = await Promise.all([
  listen("node", ["examples/typescript/server.ts", "0"], { env: { NODE_ENV: "production" } }),
  listen("python", ["examples/python/server.py", "0"]),
  listen(join(target, "release/dice-server"), ["--port", "0", "--rate-limit", "1000000"]),
]);
servers.forEach(({ child }) => child.stderr.removeAllListeners("data").resume());

const rows = [];
const row = (name, cells, ratio) => rows.push([name, ...cells, `${ratio.toFixed(1)}x`]);
try {
  for (const [name, load] of Object.entries(loads)) {
    if (name === "Page reads") memoryRow("Peak memory, calls");
    const samples = servers.map(() => []);
    // Round 0 warms the servers up, and is not counted.
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [index, { url }] of servers.entries()) samples[index].push(await rate(url, load));
    }
    const counted = samples.map((rates) => rates.slice(1));
    row(
      `${name}, a second`,
      counted.map((rates) => spread(rates, "")),
      median(counted[2]) / median(counted[0]),
    );
  }
  memoryRow("Peak memory, with page reads");
} finally {
  await Promise.all(servers.map(({ stop }) => stop()));
}

function memoryRow(name) {
  const peaks = servers.map(peakMegabytes);
  row(
    name,
    peaks.map((it) => `${Math.round(it)} MiB`),
    peaks[0] / peaks[2],
  );
}

console.log(`${machine}, Node ${process.version}, ${ROUNDS} rounds of ${SECONDS} s on ${CONNECTIONS} connections\n`);
table(["Measure", "TypeScript SDK", "Python SDK", "widget-server", "Beside TypeScript"], rows);
