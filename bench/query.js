// The explorer's query over 100,000 rows beside plain JavaScript, and what each hook costs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ENGINES, launch } from "../tests/support/browser.js";
import { gallery, page } from "../tests/support/servers.js";
import { median, rounds, spread, table } from "./report.js";

const FILTERS = { "No filter": {}, "One region": { region: "East" }, "Text in a note": { note: "door" } };
/** The browser's clock is coarse, so each sample is the mean of a user's first few filters. */
const REPEATS = 5;

/** The same work, as it would be written over an array of objects. It runs in a frame. */
function inJavaScript(_, [orders, { region, note }, repeats]) {
  const REGIONS = ["North", "South", "East", "West", "Central"];
  const rows = orders.day.map((day, i) => ({
    day,
    region: orders.region[i],
    product: orders.product[i],
    cents: orders.cents[i],
    note: orders.note[i],
  }));
  const [started, wanted] = [performance.now(), REGIONS.indexOf(region)];
  let byWeek;
  for (let repeat = 0; repeat < repeats; repeat++) {
    const found = rows.filter(
      (row) => (!region || row.region === wanted) && (!note || row.note.toLowerCase().includes(note)),
    );
    const [byRegion, byProduct] = [5, 6].map((length) => Array.from({ length }, () => 0));
    byWeek = Array.from({ length: 52 }, () => 0);
    for (const row of found) {
      byRegion[row.region] += row.cents;
      byProduct[row.product] += row.cents;
      byWeek[Math.min(Math.floor(row.day / 7), 51)] += row.cents;
    }
  }
  return { milliseconds: (performance.now() - started) / repeats, result: byWeek.reduce((a, b) => a + b) };
}

const [browser, server] = await Promise.all([launch(), gallery()]);
const html = page("timed", "target/bench/timed");

async function timed(engine, orders) {
  const widget = await browser.mount(null, {
    html,
    engine,
    result: { content: [], structuredContent: { pages: 1, orders } },
  });
  await widget.view.getByText(String(orders.day.length)).waitFor();
  const time = (input) =>
    widget.page.evaluate(
      async (input) => (await window.bridge.callTool({ name: "time", arguments: input })).structuredContent,
      input,
    );
  return { ...widget, time };
}

try {
  const pages = await Promise.all(
    Array.from({ length: 40 }, async (_, page) => (await server.call("get_orders", { page })).structuredContent.orders),
  );
  const orders = Object.fromEntries(Object.keys(pages[0]).map((key) => [key, pages.flatMap((it) => it[key])]));
  const rows = [];
  for (const [name, filter] of Object.entries(FILTERS)) {
    const samples = { plain: [], wasm: [], js: [] };
    for (let round = 0; round < rounds(5); round++) {
      const blank = await browser.newPage(null);
      const plain = await blank.evaluate(`(${inJavaScript})(null, ${JSON.stringify([orders, filter, REPEATS])})`);
      await blank.context().close();
      samples.plain.push(1000 * plain.milliseconds);
      for (const engine of ENGINES) {
        const widget = await timed(engine, orders);
        let sum = 0;
        for (let repeat = 0; repeat < REPEATS; repeat++) {
          const { milliseconds, result } = await widget.time({ what: "query", ...filter });
          assert.equal(result, plain.result);
          sum += milliseconds;
        }
        samples[engine].push((1000 * sum) / REPEATS);
        await widget.page.context().close();
      }
    }
    const ratio = (engine) =>
      `${spread(samples[engine], "µs")}, ${(median(samples.plain) / median(samples[engine])).toFixed(2)}x`;
    rows.push([name, spread(samples.plain, "µs"), ...ENGINES.map(ratio)]);
  }
  table(["Filter", "Plain JavaScript", "Ours, on wasm", "Ours, wasm forbidden"], rows);

  const hooks = Array.from(
    readFileSync(join(import.meta.dirname, "timed/src/view.rs"), "utf8").matchAll(/"(use_\w+)" =>/g),
    ([, name]) => [name],
  );
  const twenty = Object.fromEntries(Object.entries(orders).map(([key, list]) => [key, list.slice(0, 20)]));
  for (const engine of ENGINES) {
    const widget = await timed(engine, twenty);
    for (const row of hooks) row.push(`${Math.round(1000 * (await widget.time({ what: row[0] })).milliseconds)} µs`);
  }
  table(["Hook", "On wasm", "Wasm forbidden"], hooks);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
