// What a user sees when things go wrong, with no code from the widget's author.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { ENGINES, launch } from "../support/browser.js";
import { eventually } from "../support/eventually.js";
import { page } from "../support/servers.js";

const browser = await launch();
after(() => browser.close());

const text = (text) => [{ type: "text", text }];
const roll = {
  content: text("A d6 showing <b>4</b>."),
  structuredContent: { sides: 6, value: 4 },
  _meta: { secret: "hush" },
};

/** The frame has been let in, shows `reason` and the result's text, and answers the host. */
async function assertLastResort({ page, view, alert, sent, inFrame }, reason) {
  await view.getByText("A d6 showing <b>4</b>.").waitFor();
  assert.match(await alert(), reason);
  assert.doesNotMatch(await view.locator("body").innerText(), /hush/);
  assert.equal((await sent("ui/notifications/initialized")).length, 1);
  await eventually(async () => assert.ok(await inFrame((html) => Math.abs(html.offsetHeight - innerHeight) <= 1)));
  assert.deepEqual(await page.evaluate(() => window.bridge.teardownResource({})), {});
}

for (const engine of ENGINES) {
  describe(`on ${engine}`, () => {
    const mount = (t, name, options) => browser.mount(t, { engine, html: page(name), ...options });

    test("a failed tool shows its message", async (t) => {
      const widget = await mount(t, "tasks", { result: { isError: true, content: text("No such <i>list</i>.") } });
      assert.equal(await widget.alert(), "No such <i>list</i>.");
    });

    test("a failed call from the view shows its message until the next call", async (t) => {
      const prepare = (bridge) => {
        const results = [
          { isError: true, content: [{ type: "text", text: "The die fell off the table." }] },
          { content: [], structuredContent: { sides: 6, value: 2 } },
        ];
        bridge.oncalltool = async () => results.shift();
      };
      const { view, alert } = await mount(t, "dice", { result: roll, prepare });
      await view.getByRole("button").click();
      assert.equal(await alert(), "The die fell off the table.");
      assert.equal(await view.locator("output").textContent(), "4");
      await view.getByRole("button").click();
      await view.getByText("2", { exact: true }).waitFor();
      assert.equal(await view.getByRole("alert").count(), 0);
    });

    test("a result of the wrong shape shows what did not fit", async (t) => {
      const task = { id: 1, title: "Milk", category: "Shop", done: false };
      const structuredContent = { list: "x", tasks: [task, { ...task, done: "yes" }] };
      const widget = await mount(t, "tasks", { result: { content: [], structuredContent } });
      assert.match(await widget.alert(), /`tasks\[1\]\.done`: found "yes", expected a boolean/);
    });

    test("a cancelled tool says so", async (t) => {
      const { page, view } = await mount(t, "tasks", {});
      await page.waitForFunction(() => window.initialized);
      await page.evaluate(() => window.bridge.sendToolCancelled({ reason: "the user stopped it" }));
      assert.equal(await view.getByRole("status").textContent(), "Cancelled: the user stopped it");
    });

    test("a listener that causes its own event does not stop the widget", async (t) => {
      const result = { content: [], structuredContent: { wide: [], safe: [], floats: [], texts: [] } };
      const widget = await browser.mount(t, { engine, html: page("engines", "target/e2e/probe"), result });
      for (const clicks of ["1", "2"]) {
        await widget.view.locator("#nested").dispatchEvent("click");
        await widget.shows("nested", clicks);
      }
    });

    const crashes = { Panic: /panicked at .*main\.rs.*\non purpose/, Overflow: /stack|recursion|out of bounds/ };
    for (const [button, reason] of Object.entries(crashes)) {
      test(`${button.toLowerCase()} shows the result's text and the reason`, async (t) => {
        const result = { ...roll, structuredContent: { wide: ["1"], safe: [], floats: [], texts: [] } };
        const widget = await browser.mount(t, { engine, html: page("engines", "target/e2e/probe"), result });
        await widget.view.locator("#negated", { hasText: "-1" }).waitFor();
        await widget.view.getByRole("button", { name: button }).click();
        await assertLastResort(widget, reason);
      });
    }

    test("a browser that cannot start any engine shows the result's text and the reason", async (t) => {
      const widget = await mount(t, "dice", { result: roll, script: () => delete window.DecompressionStream });
      await assertLastResort(widget, /DecompressionStream/);
    });
  });
}

const wasmOnly = () => page("dice", "target/e2e/wasm-only");

test("a wasm-only page runs where wasm is allowed", async (t) => {
  const { view } = await browser.mount(t, { engine: "wasm", html: wasmOnly(), result: roll });
  await view.getByText("4", { exact: true }).waitFor();
});

test("a wasm-only page shows the result's text and the reason where wasm is forbidden", async (t) => {
  const widget = await browser.mount(t, { engine: "js", html: wasmOnly(), result: roll });
  await assertLastResort(widget, /does not run WebAssembly/);
});

test("a request that comes while the engine starts is answered when that fails", async (t) => {
  const script = () => {
    const asked = new Promise((go) =>
      addEventListener("message", ({ data }) => data.method === "ui/resource-teardown" && setTimeout(go)),
    );
    WebAssembly.instantiate = () => asked.then(() => Promise.reject(new Error("no")));
  };
  const { page } = await browser.mount(t, { engine: "wasm", html: wasmOnly(), result: roll, script });
  await page.waitForFunction(() => window.initialized);
  assert.deepEqual(await page.evaluate(() => window.bridge.teardownResource({}, { timeout: 10_000 })), {});
});

test("wasm that fails to compile gives way to JavaScript", async (t) => {
  const script = () => (WebAssembly.instantiate = () => Promise.reject(new WebAssembly.CompileError("too new")));
  const widget = await browser.mount(t, { engine: "wasm", html: page("dice"), result: roll, script });
  await widget.view.getByText("4", { exact: true }).waitFor();
  assert.equal(await widget.engine(), "js");
});
