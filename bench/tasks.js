// Sizes and start times of the tasks widget beside its peers, interleaved in one run.
import { gzipSync } from "node:zlib";
import { launch } from "../tests/support/browser.js";
import { gallery, open, page } from "../tests/support/servers.js";
import { launchForSlowdown, mountTimed } from "./clock.js";
import { FLOOR, FORBIDDEN, PREACT, REACT, tasks, WASM } from "./peers/pages.js";
import { count, machine, median, rounds, spread, table } from "./report.js";

const subjects = [REACT, PREACT, FLOOR, WASM, FORBIDDEN];
if (process.env.BASELINE) {
  const html = page("tasks", "target/bench/baseline/dist");
  subjects.push(
    { name: "Baseline, on wasm", html, engine: "wasm" },
    { name: "Baseline, wasm forbidden", html, engine: "js" },
  );
}

/** A short start is the noisier, and the cheaper to repeat. */
const RUNS = [
  { rows: 20, rounds: 3 * rounds(11), columns: { all: "Mount to 20 rows" } },
  { rows: 20, rounds: rounds(11), slowdown: 4, columns: { all: "The same, 4x slower CPU" } },
  {
    rows: 5000,
    rounds: rounds(11),
    columns: { first: "Mount to the first of 5,000", all: "To all 5,000", click: "Click among 5,000" },
  },
  { rows: 50_000, rounds: 1, columns: { all: "To all 50,000, once" } },
];

const read = () => {
  const [heading, rows] = [document.querySelector("h1")?.textContent, document.getElementsByTagName("input").length];
  return rows && { heading, rows };
};

async function measure(browser, server, { html, engine }, { rows, slowdown, columns }) {
  const { list } = (await server.call("create_tasks", { tasks: tasks(rows) })).structuredContent;
  const widget = await mountTimed(browser, {
    ...(await open(server, "show_tasks", { list })),
    html,
    engine,
    read,
    slowdown,
  });
  const [first, all] = [await widget.when("() => true"), await widget.when(`({ rows }) => rows === ${rows}`)];
  const times = { first: first - widget.loadedAt, all: all - widget.loadedAt };
  if (columns.click) {
    await widget.page.waitForTimeout(600);
    const clickedAt = await widget.inFrame(() => {
      const [box, at] = [document.querySelector("input"), performance.timeOrigin + performance.now()];
      box.click();
      return at;
    });
    times.click = (await widget.when(`({ heading }) => heading.startsWith("1 of")`)) - clickedAt;
  }
  await widget.close();
  return times;
}

const [browser, slowed, server] = await Promise.all([
  launch(),
  launchForSlowdown(),
  gallery(["--storage-limit", "10000"]),
]);
const cells = subjects.map(() => []);
try {
  // This warms the browser up, and is not counted.
  for (const subject of subjects) await measure(browser, server, subject, RUNS[0]);
  for (const run of RUNS) {
    const samples = subjects.map(() => []);
    for (let round = 0; round < run.rounds; round++) {
      for (const [index, subject] of subjects.entries())
        samples[index].push(await measure(run.slowdown ? slowed : browser, server, subject, run));
    }
    for (const key of Object.keys(run.columns)) {
      const times = samples.map((all) => all.map((it) => it[key]));
      times.forEach((own, index) =>
        cells[index].push(spread(own, "ms") + (index ? `, ${(median(times[0]) / median(own)).toFixed(2)}x` : "")),
      );
    }
  }
} finally {
  await Promise.all([browser.close(), slowed.close(), server.stop()]);
}

console.log(`${machine}, Chromium ${browser.version}, rounds: ${RUNS.map((run) => run.rounds).join(", ")}\n`);
const pages = [
  REACT,
  PREACT,
  FLOOR,
  { ...WASM, name: "Ours" },
  { name: "Ours, wasm only", html: page("tasks", "target/bench/wasm-only") },
];
table(
  ["Page", "Bytes", "Of React's", "gzip"],
  pages.map(({ name, html }) => {
    const bytes = Buffer.byteLength(html);
    return [
      name,
      count(bytes),
      `${Math.round((100 * bytes) / Buffer.byteLength(REACT.html))}%`,
      count(gzipSync(html).length),
    ];
  }),
);
table(
  ["Page", ...RUNS.flatMap((run) => Object.values(run.columns))],
  subjects.map(({ name }, index) => [name, ...cells[index]]),
);
