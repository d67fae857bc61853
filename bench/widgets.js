// Sizes and start times of the tasks widget beside React's, interleaved in one run.

import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { launch } from "../tests/support/browser.js";
import { gallery, open, page } from "../tests/support/servers.js";
import { count, machine, quantile, table } from "./report.js";

const rounds = Number(process.env.ROUNDS ?? 21);
/** A short start is the noisier, and the cheaper to repeat. */
const roundsFor = (rows) => (rows > 1000 ? rounds : 5 * rounds);
const [revision] = process.argv.slice(2);
const ours = page("tasks");

function reactPage() {
  const [script] = buildSync({
    entryPoints: [join(import.meta.dirname, "react-tasks.jsx")],
    bundle: true,
    minify: true,
    write: false,
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
  }).outputFiles;
  const [markupAndStyles] = ours.split("<script");
  return `${markupAndStyles}<script>${script.text}</script></body></html>`;
}

const react = reactPage();
const subjects = [
  { name: "React 19 on the official SDK", html: react, engine: "js" },
  { name: "Both engines, running wasm", html: ours, engine: "wasm" },
  { name: "Both engines, wasm forbidden", html: ours, engine: "js" },
  { name: "Wasm only", html: page("tasks", "target/bench/wasm-only"), engine: "wasm" },
];

if (revision) {
  const html = page("tasks", "target/bench/baseline/dist");
  subjects.push(
    { name: `At ${revision}, running wasm`, html, engine: "wasm" },
    { name: `At ${revision}, wasm forbidden`, html, engine: "js" },
  );
}

/** Runs first in the frame, and tells the host when the heading and rows have changed and been laid out. */
function watch() {
  let heading;
  new MutationObserver(() => {
    const text = document.querySelector("h1")?.textContent;
    if (text === heading || !document.querySelector("input")) return;
    heading = text;
    void document.body.offsetHeight;
    const at = performance.timeOrigin + performance.now();
    parent.postMessage({ shown: { at, rows: document.querySelectorAll("input").length } }, "*");
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

/** Resolves in the host page, so that nothing polls while the clock runs. */
function listen() {
  const [first, second] = (window.shown = [Promise.withResolvers(), Promise.withResolvers()]);
  const waiting = [first, second];
  addEventListener("message", ({ data }) => data.shown && waiting.shift()?.resolve(data.shown));
}

async function measure(browser, { html, engine }, call, rows) {
  const widget = await browser.mount(null, { ...call, html, engine, script: watch, prepare: listen });
  const shown = (index) => widget.page.evaluate((index) => window.shown[index].promise, index);
  const first = await shown(0);
  if (first.rows !== rows) throw new Error(`${first.rows} of ${rows} rows were shown`);
  const mount = first.at - (await widget.page.evaluate(() => window.loadedAt));

  await widget.page.waitForTimeout(rows > 1000 ? 1000 : 100);
  const clickedAt = await widget.inFrame(() => {
    const [box, at] = [document.querySelector("input"), performance.timeOrigin + performance.now()];
    box.click();
    return at;
  });
  const click = (await shown(1)).at - clickedAt;
  await widget.page.context().close();
  return { mount, click };
}

const [browser, server] = await Promise.all([launch(), gallery()]);
const samples = subjects.map(() => ({ 20: [], 5000: [] }));
try {
  for (const rows of [20, 5000]) {
    const tasks = Array.from({ length: rows }, (_, i) => ({ title: `Task number ${i}`, category: `Group ${i % 5}` }));
    // Round 0 warms the browser up, and is not counted.
    for (let round = 0; round <= roundsFor(rows); round++) {
      for (const [index, subject] of subjects.entries()) {
        const { list } = (await server.call("create_tasks", { tasks })).structuredContent;
        const times = await measure(browser, subject, await open(server, "show_tasks", { list }), rows);
        if (round > 0) samples[index][rows].push(times);
      }
    }
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
}

console.log(`${machine}, Chromium ${browser.version}, ${roundsFor(20)} and ${roundsFor(5000)} rounds\n`);
table(
  ["Page", "Bytes", "Of React's", "gzip"],
  subjects
    .filter((subject, index) => subject.html !== subjects[index - 1]?.html)
    .map(({ name, html }) => {
      const bytes = Buffer.byteLength(html);
      const share = Math.round((100 * bytes) / Buffer.byteLength(react));
      return [name.split(",")[0], count(bytes), `${share}%`, count(gzipSync(html).length)];
    }),
);
const columns = [
  ["Mount to 20 rows", 20, "mount"],
  ["Mount to 5,000 rows", 5000, "mount"],
  ["Click among 5,000 rows", 5000, "click"],
];
table(
  ["Page", ...columns.map(([head]) => head)],
  subjects.map(({ name }, index) => [
    name,
    ...columns.map(([, rows, key]) => {
      const [own, peer] = [index, 0].map((of) => samples[of][rows].map((times) => times[key]));
      const [low, median, high] = [0.25, 0.5, 0.75].map((q) => Math.round(quantile(own, q)));
      const ratio = index ? `, ${(quantile(peer, 0.5) / quantile(own, 0.5)).toFixed(2)}x` : "";
      return `${median} ms (${low}-${high})${ratio}`;
    }),
  ]),
);
