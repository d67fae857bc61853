// The example apps, from the official client through AppBridge to the server and back.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { ENGINES, launch } from "../support/browser.js";
import { eventually } from "../support/eventually.js";
import { gallery, open, serve, target } from "../support/servers.js";

const browser = await launch();
const server = await gallery();
after(() => Promise.all([browser.close(), server.stop()]));

async function mountTasks(t, engine, tasks, options) {
  const { list } = (await server.call("create_tasks", { tasks })).structuredContent;
  const widget = await browser.mount(t, { engine, ...(await open(server, "show_tasks", { list })), ...options });
  const doneOnServer = async () =>
    (await server.call("show_tasks", { list })).structuredContent.tasks.filter((it) => it.done).map((it) => it.title);
  return { ...widget, doneOnServer };
}

async function rerolls(t, engine, server) {
  // With this many sides, a new roll all but surely differs.
  const input = { sides: 1_000_000_000, value: 7 };
  const widget = await browser.mount(t, { engine, ...(await open(server, "render_dice_widget", input)) });
  const die = widget.view.locator("output");
  await eventually(async () => assert.equal(await die.textContent(), "7"));
  assert.equal(await widget.engine(), engine);
  await die.evaluate((element) => (element.isFirst = true));

  await widget.view.getByRole("button", { name: "Re-roll" }).click();

  await eventually(async () => assert.match(await die.textContent(), /^(?!7$)\d+$/));
  const calls = (await widget.sent("tools/call")).map(({ params }) => [params.name, params.arguments]);
  assert.deepEqual(calls, [["roll_dice", { sides: input.sides }]]);
  assert.ok(await die.evaluate((element) => element.isFirst), "the view was remounted");
}

const GROCERIES = [
  { title: "Milk", category: "Shop" },
  { title: "Call Ana", category: "Home" },
  { title: "Bread", category: "Shop" },
];

for (const engine of ENGINES) {
  describe(`on ${engine}`, () => {
    test("a tick reaches the server", async (t) => {
      const { view, doneOnServer, ...widget } = await mountTasks(t, engine, GROCERIES);
      await view.getByRole("checkbox", { name: "Bread" }).click();
      await eventually(async () => assert.deepEqual(await doneOnServer(), ["Bread"]));
      assert.equal(await widget.engine(), engine);
      assert.ok(await view.getByRole("checkbox", { name: "Bread" }).isChecked());
      assert.deepEqual(await view.locator("h2, label").allTextContents(), [
        "Shop",
        "Milk",
        "Bread",
        "Home",
        "Call Ana",
      ]);

      await view.getByRole("checkbox", { name: "Bread" }).click();
      await eventually(async () => assert.deepEqual(await doneOnServer(), []));
    });

    test("the die re-rolls in place", (t) => rerolls(t, engine, server));

    test("titles stay text", async (t) => {
      const titles = [
        "<img src=x onerror=alert(1)>",
        "</script><b>bold</b>",
        "$& $` $' $1",
        "🎲👩‍👩‍👧",
        "任务 مهمة कार्य",
        "&amp;",
      ];
      const tasks = titles.map((title) => ({ title, category: titles[1] }));
      const { view, doneOnServer } = await mountTasks(t, engine, tasks);
      await view.getByRole("checkbox").nth(3).click();
      assert.deepEqual(await view.locator("h2, label").allTextContents(), [titles[1], ...titles]);
      assert.equal(await view.locator("img, b").count(), 0);
      await eventually(async () => assert.deepEqual(await doneOnServer(), [titles[3]]));
    });

    test("20,000 tasks show whole, and the last can be ticked", async (t) => {
      const task = (_, i) => ({ title: `Задача ${i} ✓`, category: `Group ${Math.floor(i / 500)}` });
      const tasks = Array.from({ length: 20_000 }, task);
      const { inFrame, doneOnServer, ...widget } = await mountTasks(t, engine, tasks);
      const labels = () => inFrame(() => Array.from(document.querySelectorAll("label"), (it) => it.textContent));
      await eventually(async () => assert.equal((await labels()).length, 20_000), 60_000);
      assert.deepEqual(
        await labels(),
        tasks.map(({ title }) => title),
      );
      assert.equal(await widget.engine(), engine);
      await inFrame(() => document.querySelectorAll("input")[19_999].click());
      await eventually(async () => assert.deepEqual(await doneOnServer(), [tasks.at(-1).title]));
    });

    test("the view follows the host's theme, and the frame follows the view", async (t) => {
      const styles = (color) => ({ variables: { "--color-text-primary": color } });
      const context = { theme: "dark", styles: styles("rgb(1, 2, 3)") };
      const { page, inFrame } = await mountTasks(t, engine, GROCERIES, { context });
      const look = () =>
        inFrame((html) => [
          html.dataset.theme,
          getComputedStyle(html).colorScheme,
          getComputedStyle(document.body).color,
        ]);
      await eventually(async () => assert.deepEqual(await look(), ["dark", "dark", "rgb(1, 2, 3)"]));
      await page.evaluate(() => window.bridge.setHostContext({ theme: "light", styles: { variables: {} } }));
      await eventually(async () => assert.deepEqual(await look(), ["light", "light", "rgb(31, 31, 31)"]));
      await eventually(async () => {
        const [content, frame] = await inFrame((html) => [html.getBoundingClientRect().height, innerHeight]);
        assert.ok(content > 150 && Math.ceil(content) === frame, `content ${content}, frame ${frame}`);
      });
    });

    test("the page fetches nothing, and breaks no rule but the probe for wasm", async (t) => {
      const script = () => {
        window.violations = [];
        addEventListener("securitypolicyviolation", (event) => window.violations.push(event.blockedURI));
      };
      const { view, inFrame } = await mountTasks(t, engine, GROCERIES, { script });
      await view.getByRole("checkbox").first().waitFor();
      assert.deepEqual(await inFrame(() => window.violations), engine === "js" ? ["wasm-eval"] : []);
      assert.deepEqual(await inFrame(() => performance.getEntriesByType("resource").length), 0);
    });
  });
}

const EMBEDDINGS = {
  TypeScript: ["node", ["examples/typescript/server.ts", "0"]],
  Python: ["python", ["examples/python/server.py", "0"]],
  rmcp: [join(target, "debug/rmcp-example"), ["0"]],
};

for (const [name, [command, args]] of Object.entries(EMBEDDINGS)) {
  test(`the ${name} example serves the same die`, async (t) => {
    const other = await serve(command, args);
    try {
      for (const engine of ENGINES) await rerolls(t, engine, other);
      const [ours, theirs] = await Promise.all(
        [server, other].map(async ({ client }) => {
          const { tools } = await client.listTools();
          const { _meta } = tools.find((tool) => tool.name === "render_dice_widget");
          return [_meta, (await client.readResource({ uri: _meta.ui.resourceUri })).contents];
        }),
      );
      assert.deepEqual(theirs, ours);
    } finally {
      await other.stop();
    }
  });

  test(`the ${name} example gives each die a new instance id, which the model does not see`, async (t) => {
    const other = await serve(command, args);
    t.after(() => other.stop());
    const instanceId = async (tool, input) => {
      const { _meta, ...forModel } = await other.call(tool, input);
      const id = _meta?.["widget/instanceId"];
      assert.ok(!id || !JSON.stringify(forModel).includes(id));
      return id;
    };
    const show = () => instanceId("render_dice_widget", { sides: 6, value: 2 });
    const [first, second] = [await show(), await show()];
    assert.match(`${first} ${second}`, /^[0-9a-f]{32} [0-9a-f]{32}$/);
    assert.notEqual(first, second);
    assert.equal(await instanceId("roll_dice", { sides: 6 }), undefined);
  });
}
