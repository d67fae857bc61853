// The gallery's widgets in MCP Inspector, a whole host that others wrote. Install it first:
// npm ci --prefix tests/inspector --ignore-scripts
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "../support/browser.js";
import { eventually } from "../support/eventually.js";
import { freePort, gallery, scratch, start } from "../support/servers.js";

/** Inspector keeps its settings under $HOME, and its secrets in the system's keychain unless told otherwise. */
async function inspector(serverUrl) {
  const env = {
    PATH: process.env.PATH,
    HOME: scratch(),
    HOST: "127.0.0.1",
    CLIENT_PORT: await freePort(),
    MCP_SANDBOX_PORT: 0,
    MCP_APP_ORIGIN_PORT: 0,
    MCP_AUTO_OPEN_ENABLED: false,
    MCP_INSPECTOR_SECRET_STORE: "memory",
  };
  const program = join(import.meta.dirname, "node_modules/.bin/mcp-inspector");
  const args = ["-c", 'exec "$0" "$@" >&2', program, "--web", "--transport", "http", "--server-url", serverUrl];
  const running = await start("sh", args, /^ +(http:\S+)/, { cwd: env.HOME, env });
  return { ...running, url: running.match[1] };
}

test("MCP Inspector", async (t) => {
  const server = await gallery();
  t.after(() => server.stop());
  const host = await inspector(server.url);
  t.after(() => host.stop());
  const browser = await launch();
  t.after(() => browser.close());

  const page = await browser.newPage(t, host.url, { viewport: { width: 1600, height: 900 } });
  await page.getByRole("switch", { name: "Connect or disconnect" }).press("Space");
  await page.getByText("Apps", { exact: true }).click();

  // The outer frame is Inspector's sandbox proxy.
  const view = page.frameLocator("iframe").frameLocator("iframe");
  const button = (name) => view.getByRole("button", { name, exact: true });

  /** Inspector's policy has no 'wasm-unsafe-eval', so a page has to fall back on JavaScript. */
  async function checkEngine(t) {
    const engine = await view.locator("html[data-engine]").getAttribute("data-engine");
    t.diagnostic(`engine: ${engine}`);
    assert.equal(engine, "js");
  }

  await t.test("shows the die, and rolls it again", async (t) => {
    await page.getByRole("button", { name: "Show a die" }).click();
    await page.getByRole("textbox", { name: "sides" }).fill("20");
    await page.getByRole("textbox", { name: "value" }).fill("17");
    await page.getByRole("button", { name: "Open App" }).click();
    await view.getByRole("heading", { name: "20-sided die" }).waitFor();
    const face = async () => Number(await view.locator("output").textContent());
    assert.equal(await face(), 17);
    await checkEngine(t);

    // A roll can repeat the last one.
    await eventually(async () => {
      await button("Re-roll").click();
      await view.locator("main[aria-busy=false]").waitFor();
      assert.notEqual(await face(), 17);
    });
    const rolled = await face();
    assert.ok(rolled >= 1 && rolled <= 20, `rolled ${rolled}`);
  });

  await t.test("shows the shop, and takes a basket to the checkout", async (t) => {
    await page.getByRole("button", { name: "Show the shop" }).click();
    await page.getByRole("button", { name: "Open App" }).click();
    await view.getByText("Stoneware mug").waitFor();
    await checkEngine(t);

    await button("Add Iron teapot").click();
    await view.getByText("$68.00 before tax").waitFor();
    await button("Check out").click();
    await view.getByText("1 × Iron teapot").waitFor();
    assert.deepEqual(await view.getByRole("definition").allTextContents(), ["$68.00", "$5.44", "$73.44"]);
  });
});
