// Each command on a new app, with the command line installed as users install it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "../tests/support/browser.js";
import { previewPage } from "../tests/support/cli.js";
import { eventually } from "../tests/support/eventually.js";
import { install, succeed } from "../tests/support/install.js";
import { scratch, start } from "../tests/support/servers.js";
import { rounds, spread, table } from "./report.js";

const rows = [];
async function time(name, work) {
  const started = performance.now();
  const result = await work();
  rows.push([name, `${((performance.now() - started) / 1000).toFixed(1)} s`]);
  return result;
}

const [env, folder] = [await time("Install, from git", () => install({ release: true })), scratch()];
const options = { cwd: join(folder, "my-app"), env };
const widget = (...args) => succeed("cargo", ["widget", ...args], options);
const startDev = () =>
  start("cargo", ["widget", "dev", "--port", "0", "--preview-port", "0"], /^ +Preview (\S+)/, options);
const said = (dev, pattern) => dev.log.filter((line) => pattern.test(line)).length;

await time("`new`", () => succeed("cargo", ["widget", "new", "my-app"], { cwd: folder, env }));
await time("`build`, cold", () => widget("build"));
const dev = await time("`dev` after that, with the preview's one build", startDev);
await time("Then, in the background, until edits are quick", () =>
  eventually(() => said(dev, /Watching/) || Promise.reject(), 600_000),
);

const browser = await launch();
try {
  const { page, view, button } = previewPage(
    await browser.newPage(null, dev.match[1], { viewport: { width: 1440, height: 900 } }),
  );
  // Every frame says when its heading or colour has changed, so that nothing polls from outside.
  let heard;
  await page.exposeFunction("shown", (state) => heard?.(state));
  await page.addInitScript(() => {
    const tell = () => {
      const output = document.querySelector("output");
      if (output) window.shown(`${document.querySelector("h1").textContent} ${getComputedStyle(output).color}`);
    };
    new MutationObserver(tell).observe(document, { subtree: true, childList: true });
  });
  await page.reload();
  await button("dinner").click();
  await view.locator("output").waitFor();

  const EDITS = {
    "A view edit, to the screen": [
      "view.rs",
      (text, n) => text.replace(/title="[^"]*"/, `title="Edit ${n}"`),
      (n) => `Edit ${n} `,
    ],
    "A CSS edit, to the screen": [
      "style.css",
      (text, n) => `${text}output { color: rgb(${n}, 0, 0) }\n`,
      (n) => `rgb(${n}, 0, 0)`,
    ],
  };
  for (const [name, [file, change, expected]] of Object.entries(EDITS)) {
    const [path, times] = [join(options.cwd, "src/bin/widget", file), []];
    for (let n = 1; n <= rounds(9); n++) {
      const shown = new Promise(
        (resolve) => (heard = (state) => state.includes(expected(n)) && resolve(performance.now())),
      );
      const started = performance.now();
      writeFileSync(path, change(readFileSync(path, "utf8"), n));
      times.push((await shown) - started);
      await sleep(1000);
    }
    rows.push([name, spread(times, "ms")]);
    const restarts = said(dev, /Restarted/);
    await eventually(() => said(dev, /Restarted/) > restarts || Promise.reject(), 120_000);
  }
  await time("A handler edit, to the restart", async () => {
    const [path, restarts] = [join(options.cwd, "src/handlers.rs"), said(dev, /Restarted/)];
    writeFileSync(path, readFileSync(path, "utf8").replace("Each pays", "Each owes"));
    await eventually(() => said(dev, /Restarted/) > restarts || Promise.reject(), 120_000);
  });
} finally {
  await Promise.all([browser.close(), dev.stop()]);
}

await (await time("`dev`, with nothing changed", startDev)).stop();
await time("`build`, with nothing changed", () => widget("build"));
await time("`check`", () => widget("check"));
await time("`test`, the first time", () => widget("test"));
await time("`test`, again", () => widget("test"));
table(["Step", "Time"], rows);
