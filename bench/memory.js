// Memory with 20 task lists mounted, and over 30,000 updates to one.
import { readFileSync } from "node:fs";
import { head, launch } from "../tests/support/browser.js";
import { FORBIDDEN, PREACT, REACT, tasks, WASM } from "./peers/pages.js";
import { table } from "./report.js";

const data = { list: "l", tasks: tasks(20).map((task, id) => ({ ...task, id, done: false })) };
const result = { content: [], structuredContent: data };
const mebibytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/** The proportional set size of all the browser's renderers. */
async function renderers(page) {
  const session = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const size = ({ id }) => 1024 * readFileSync(`/proc/${id}/smaps_rollup`, "utf8").match(/^Pss:\s*(\d+)/m)[1];
  return processInfo.filter(({ type }) => type === "renderer").reduce((sum, it) => sum + size(it), 0);
}

/** The JavaScript heap after a collection, with its buffers, and any wasm memory. */
async function inUse({ page, inFrame }) {
  const session = await page
    .context()
    .newCDPSession(page.frames()[1])
    .catch(() => page.context().newCDPSession(page));
  await page.evaluate(() => (window.sent.length = 0));
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
  return usedSize + backingStorageSize + (await inFrame(() => window.memory?.buffer.byteLength ?? 0));
}

function instrument() {
  // The SDK logs each message, and an attached debugger would keep them all.
  console.debug = () => {};
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = (...all) =>
    instantiate(...all).then((made) => ((window.memory = made.instance.exports.memory), made));
}

/** Each click goes to the host and back. */
const click = (_, times) =>
  new Promise((done) => {
    const next = () =>
      times-- ? document.querySelector("input").click() : (removeEventListener("message", answered), done());
    const answered = ({ data }) => data.result?.structuredContent && queueMicrotask(next);
    addEventListener("message", answered);
    next();
  });

const rows = [];
for (const { name, html, engine } of [REACT, PREACT, WASM, FORBIDDEN]) {
  const browser = await launch();
  const page = await browser.newPage(null);
  const before = await renderers(page);
  for (let count = 0; count < 20; count++) {
    // The host page shows one frame at a time, and forgetting the last keeps it.
    await page.evaluate((options) => ((window.frame = undefined), window.mount(options)), {
      html,
      head: head(engine),
      result,
    });
    await page.frameLocator("iframe >> nth=-1").locator("input").first().waitFor({ state: "attached" });
  }
  const row = [name, mebibytes((await renderers(page)) - before)];
  await page.context().close();

  const prepare = `(bridge) => (bridge.oncalltool = async ({ name, arguments: { id, done } }) => {
    const result = ${JSON.stringify(result)};
    return name === "set_task_done" ? { content: [], structuredContent: { id, done } } : result;
  })`;
  const widget = await browser.mount(null, { html, engine, result, prepare, script: instrument });
  await widget.view.locator("input").first().waitFor();
  for (const times of [1000, 9000, 20_000]) {
    await widget.view.locator("html").evaluate(click, times, { timeout: 0 });
    row.push(mebibytes(await inUse(widget)));
  }
  rows.push(row);
  await browser.close();
}
table(["Page", "20 mounted", "One, after 1,000 updates", "After 10,000", "After 30,000"], rows);
