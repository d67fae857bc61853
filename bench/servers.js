// Our dice server beside the same tools on the official TypeScript and Python SDKs, interleaved in one run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listen, manifest, target, toolCall } from "../tests/support/servers.js";
import { rate } from "./load.js";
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
      for (const [index, { url }] of servers.entries())
        samples[index].push(await rate(url, load, CONNECTIONS, SECONDS));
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
