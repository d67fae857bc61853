// The store among 100 objects and among 1,000,000, and its rate of writes from 64 callers.
import { join } from "node:path";
import { serve, target, toolCall } from "../tests/support/servers.js";
import { databases } from "./databases.js";
import { rate } from "./load.js";
import { count, median, rounds, table } from "./report.js";

const [SIZES, BATCH] = [[100, 1_000_000], 10_000];
const meta = { "openai/session": "bench" };
/** Keys in order make the filling quick. The write that is timed has a random key. */
const item = (stock) => ({ name: `item ${String(stock).padStart(7, "0")}`, stock, tags: [`tag ${stock % 10}`] });
const flags = ["--port", "0", "--rate-limit", "1000000", "--storage-limit", "10000", "--log", "off"];

const rows = [];
for await (const [name, url] of databases()) {
  const server = await serve(join(target, "release/proving-server"), flags, { env: { WIDGET_DATABASE: url } });
  async function call(tool, input) {
    const { structuredContent, content } = await server.call(tool, input, meta);
    return structuredContent ?? Promise.reject(new Error(content[0].text));
  }
  async function time(tool, input) {
    const times = [];
    for (let round = 0; round < 101; round++) {
      const started = performance.now();
      await call(tool, input);
      times.push(performance.now() - started);
    }
    return `${median(times).toFixed(1)} ms`;
  }
  let stored = 0;
  for (const size of SIZES) {
    while (stored < size) {
      const items = Array.from({ length: Math.min(BATCH, size - stored) }, () => item(stored++));
      await call("add_items", { items });
    }
    const { next: cursor } = await call("list_items", { size: Math.min(size / 2, 10_000) });
    const write = [toolCall("count", { kind: "app", key: "k", add: 1 }), "2025-11-25", '"count":'];
    const row = [
      `${name}, ${count(size)}`,
      await time("add_items", { items: [], more: 1 }),
      await time("list_items", { size: 50, cursor }),
      await time("list_items", { size: 10, tags: ["tag 3"] }),
    ];
    const rates = [];
    for (let round = 0; round < rounds(3); round++) rates.push(await rate(server.url, write, 64, 2));
    rows.push([...row, count(Math.round(median(rates)))]);
  }
  await server.stop();
}
table(["Objects", "One write", "A page of 50", "A filtered page of 10", "Writes a second, 64 callers"], rows);
