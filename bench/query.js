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
const WAYS = ["objects", "columns"];

/** The same work, over the usual array of objects and as one loop over our columns. It runs in a page. */
function inJavaScript({ way, orders, filter: { region, note }, repeats }) {
  const wanted = ["North", "South", "East", "West", "Central"].indexOf(region);
  const { day: days, region: regions, product: products, cents, note: notes } = orders;
  const rows = days.map((day, i) => ({
    day,
    region: regions[i],
    product: products[i],
    cents: cents[i],
    note: notes[i],
  }));
  const ways = {
    objects(byRegion, byProduct, byWeek) {
      const found = rows.filter(
        (row) => (!region || row.region === wanted) && (!note || row.note.toLowerCase().includes(note)),
      );
      for (const row of found) {
        byRegion[row.region] += row.cents;
        byProduct[row.product] += row.cents;
        byWeek[Math.min(Math.floor(row.day / 7), 51)] += row.cents;
      }
      return found;
    },
    columns(byRegion, byProduct, byWeek) {
      const found = [];
      for (let i = 0; i < days.length; i++) {
        if ((region && regions[i] !== wanted) || (note && !(notes[i] && notes[i].toLowerCase().includes(note))))
          continue;
        found.push(i);
        byRegion[regions[i]] += cents[i];
        byProduct[products[i]] += cents[i];
        byWeek[Math.min(Math.floor(days[i] / 7), 51)] += cents[i];
      }
      return found;
    },
  };
  const started = performance.now();
  let sums;
  for (let repeat = 0; repeat < repeats; repeat++) {
    sums = [5, 6, 52].map((length) => Array.from({ length }, () => 0));
    ways[way](...sums);
  }
  return { milliseconds: (performance.now() - started) / repeats, result: sums[2].reduce((a, b) => a + b) };
}

const [browser, server] = await Promise.all([launch(), gallery()]);
const html = page("timed", "target/bench/timed");

async function timed(engine, orders) {
  const widget = await browser.mount(null, {
    html,
    engine,
    result: { content: [], structuredContent: { data: orders, next: [] } },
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
    Array.from(
      { length: 40 },
      async (_, page) =>
        (await server.call("get_orders", page ? { cursor: `${page * 2500}` } : {})).structuredContent.data,
    ),
  );
  const orders = Object.fromEntries(Object.keys(pages[0]).map((key) => [key, pages.flatMap((it) => it[key])]));
  const rows = [];
  for (const [name, filter] of Object.entries(FILTERS)) {
    const samples = { objects: [], columns: [], wasm: [], js: [] };
    for (let round = 0; round < rounds(5); round++) {
      const results = new Set();
      for (const way of WAYS) {
        const blank = await browser.newPage(null);
        const input = JSON.stringify({ way, orders, filter, repeats: REPEATS });
        const { milliseconds, result } = await blank.evaluate(`(${inJavaScript})(${input})`);
        await blank.context().close();
        results.add(result);
        samples[way].push(1000 * milliseconds);
      }
      for (const engine of ENGINES) {
        const widget = await timed(engine, orders);
        let sum = 0;
        for (let repeat = 0; repeat < REPEATS; repeat++) {
          const { milliseconds, result } = await widget.time({ what: "query", ...filter });
          results.add(result);
          sum += milliseconds;
        }
        samples[engine].push((1000 * sum) / REPEATS);
        await widget.page.context().close();
      }
      assert.equal(results.size, 1, "the sums differ");
    }
    const ratios = (engine) => WAYS.map((way) => `${(median(samples[way]) / median(samples[engine])).toFixed(1)}x`);
    rows.push([
      name,
      ...WAYS.map((way) => spread(samples[way], "µs")),
      ...ENGINES.map((engine) => `${spread(samples[engine], "µs")}, ${ratios(engine).join(" and ")}`),
    ]);
  }
  table(["Filter", "JavaScript, objects", "JavaScript, columns", "Ours, on wasm", "Ours, wasm forbidden"], rows);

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
