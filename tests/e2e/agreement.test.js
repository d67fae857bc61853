// The view, the server and the model agree, whatever the host and the network do in between.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "../support/browser.js";
import { inChat } from "../support/chat.js";
import { eventually } from "../support/eventually.js";
import { scriptedServer } from "../support/scripted-server.js";
import { freePort, gallery, galleryBinary, open, page, scratch, serve } from "../support/servers.js";
import { SHOWCASE, showcase } from "../support/showcase.js";

const [browser, server] = await Promise.all([launch(), gallery()]);
after(() => Promise.all([browser.close(), server.stop()]));

const data = async (tool, input, from = server) => (await from.call(tool, input)).structuredContent;
const equals = (read, expected) => eventually(async () => assert.deepEqual(await read(), expected));
const alerts = ({ view }) => view.getByRole("alert").filter({ hasText: /\S/ }).allTextContents();

/** As in VS Code: no wasm, no saved state from the host, and one origin for all widgets. */
const mount = (t, call, options) => inChat(browser, t, call, { engine: "js", storage: true, ...options });

async function show(t, name, options) {
  const call = await showcase(server, name);
  const widget = await mount(t, call, options);
  await widget.sees(SHOWCASE[name].shows);
  return { ...widget, call };
}

/** Puts `carry` between the host and the server, for calls of one tool. */
const intercept = ({ page }, tool, carry) =>
  page.route("**/mcp/*", (route) =>
    route.request().postData()?.includes(`"${tool}"`) ? carry(route) : route.fallback(),
  );
const slowly = (route) => sleep(500).then(() => route.fallback());

async function newList(prefix, from = server) {
  const tasks = Array.from({ length: 10 }, (_, index) => ({ title: prefix + index, category: "All" }));
  const { list, tasks: made } = await data("create_tasks", { tasks }, from);
  const done = async () => (await data("show_tasks", { list }, from)).tasks.filter((it) => it.done).length;
  return { list, done, firstId: made[0].id, call: await open(from, "show_tasks", { list }) };
}

/** Ticks `count` tasks at once, of which the server takes one in half a second. */
async function ticking(t, count) {
  const list = await newList("A");
  const widget = await mount(t, list.call);
  await widget.sees("0 of 10 done");
  await intercept(widget, "set_task_done", slowly);
  await widget.view
    .getByRole("checkbox")
    .evaluateAll((all, count) => all.slice(0, count).forEach((it) => it.click()), count);
  await widget.sees(`${count} of 10 done`);
  return { ...widget, ...list };
}

describe("writes", () => {
  test("ten slow ticks are all saved before teardown is answered", async (t) => {
    const { page, done } = await ticking(t, 10);
    await page.evaluate(() => window.bridge.teardownResource({}).then(() => window.frame.remove()));
    assert.equal(await done(), 10);
  });

  test("ten slow ticks show as unsaved, and are all saved after a reload", async (t) => {
    const widget = await ticking(t, 10);
    await widget.reloadFrame();
    await widget.view.locator(".widget-saving").waitFor({ state: "attached" });
    await equals(widget.done, 10);
    await widget.sees("10 of 10 done");
    await widget.view.locator(".widget-saving").waitFor({ state: "detached" });
    assert.deepEqual(await alerts(widget), []);
  });

  test("ticks that are found an hour later are named, and not repeated", async (t) => {
    const widget = await ticking(t, 10);
    await widget.page.addInitScript(() => ((now) => (Date.now = () => now() + 3_600_000))(Date.now));
    await widget.reloadFrame();
    assert.match(await widget.alert(), /may not have been saved:.*Tick a task: id \d+, done true/s);
    await sleep(700);
    const saved = await widget.done();
    await sleep(1200);
    assert.ok(saved < 10 && (await widget.done()) === saved);
  });

  test("a reply to the view before a reload is not taken for a reply to the new one", async (t) => {
    const widget = await ticking(t, 1);
    await widget.reloadFrame();
    await widget.sees("1 of 10 done");
    const ids = (await widget.sent("tools/call")).map(({ id }) => id);
    assert.deepEqual(ids, [...new Set(ids)]);
  });

  test("ticks go to their own list when the host shows another in its frame", async (t) => {
    const other = await newList("B");
    const { page, view, sees, done } = await ticking(t, 4);
    await page.evaluate(
      ({ input, result }) =>
        window.bridge.sendToolInput({ arguments: input }).then(() => window.bridge.sendToolResult(result)),
      other.call,
    );
    await sees("0 of 10 done");
    await view.getByRole("checkbox", { name: "B7" }).click();
    await equals(() => Promise.all([done(), other.done()]), [4, 1]);
    await sees("1 of 10 done");
    assert.ok(await view.getByRole("checkbox", { name: "B7" }).isChecked());
  });
});

describe("reads", () => {
  test("after a reload with the server down there is a notice, and then the true list", async (t) => {
    const [port, env] = [String(await freePort()), { WIDGET_DATABASE: join(scratch(), "db") }];
    let own = await serve(galleryBinary, ["--port", port], { env });
    t.after(() => own.stop());
    const widget = await mount(t, (await newList("A", own)).call);
    await widget.view.getByRole("checkbox").first().click();
    await widget.sees("1 of 10 done");
    await sleep(500);
    await own.stop();

    await widget.reloadFrame();
    assert.match(await widget.alert(), /out of date/);
    own = await serve(galleryBinary, ["--port", port], { env });
    await widget.sees("1 of 10 done");
    assert.deepEqual(await alerts(widget), []);
  });

  test("the list shows a task that the model has ticked", async (t) => {
    const { list, firstId, call } = await newList("A");
    const { sees } = await mount(t, call);
    await sees("0 of 10 done");
    await sleep(500);
    await server.call("set_task_done", { list, id: firstId, done: true });
    await sees("1 of 10 done");
  });

  for (const storage of [true, false]) {
    test(`a row that is deleted in the host's modal goes, ${storage ? "with" : "without"} a shared origin`, async (t) => {
      let rows = ["Keep", "Drop"];
      const result = () => ({ content: [], structuredContent: { rows } });
      const { url } = await scriptedServer(t, {
        show_rows: {
          get result() {
            return result();
          },
        },
        delete_row: {
          get result() {
            return ((rows = ["Keep"]), result());
          },
        },
      });
      const call = { html: page("rows", "target/e2e/probe"), server: url };
      const first = await mount(t, { ...call, input: {}, result: result() }, { openai: true, storage });
      await first.click("Drop");
      await first.told("requestModal", /Drop/);
      const view = { mode: "modal", ...(await first.heard("requestModal"))[0] };
      await (await mount(t, call, { openai: true, storage, beside: first, view })).click("Delete");
      await first.button("Drop").waitFor({ state: "detached" });
      await first.sees("Keep");
    });
  }

  test("the shop shows the receipt for a payment made after its reload", async (t) => {
    const { click, sees, told, heard, reloadFrame } = await show(t, "shop");
    await click("Add Stoneware mug");
    await click("Check out");
    await click("Pay on the shop's page");
    await told("openlink", /shop\/checkout/);
    await reloadFrame();
    await sees("Pay on the shop's page");

    const shop = await browser.newPage(t, (await heard("openlink"))[0].url);
    await shop.getByRole("button", { name: /^Pay/ }).click();
    await sees("Your order number is");
    await told("updatemodelcontext", /order_paid/);
  });
});

describe("the model's context", () => {
  const CHANGES = {
    dice: [({ click }) => click("Re-roll"), /re-rolled, and got \d/],
    tasks: [({ view }) => view.getByRole("checkbox", { name: "Sourdough" }).click(), /2 of 4 tasks done.*Sourdough/],
    kanban: [
      async ({ page, button }) => {
        await button(/Move Record the demo/).focus();
        for (const key of ["Space", "ArrowRight", "Space"]) await page.keyboard.press(key);
      },
      /Doing \(2\): [^\\]*Record the demo/,
    ],
    explorer: [({ view }) => view.getByLabel("Note").fill("gift"), /"note":"gift"/],
    listings: [({ click }) => click("Shortlist Garden cottage"), /shortlisted: Garden cottage/],
  };

  for (const [name, [change, said]] of Object.entries(CHANGES)) {
    test(`follows ${name}, and is sent again after a reload`, async (t) => {
      const widget = await show(t, name);
      await sleep(500);
      assert.deepEqual(await widget.heard("updatemodelcontext"), [], "the result has said it all");
      await change(widget);
      await widget.told("updatemodelcontext", said);
      await widget.page.evaluate(() => delete window.heard.updatemodelcontext);
      await widget.reloadFrame();
      await widget.told("updatemodelcontext", said);
    });
  }
});

describe("a hand-off", () => {
  const MISHAPS = {
    "its reply is lost": (route) => route.abort(),
    "the frame is reloaded": (_, widget) => widget.reloadFrame(),
  };

  for (const [name, mishap] of Object.entries(MISHAPS)) {
    test(`of a booking reaches the model once if ${name}`, async (t) => {
      const widget = await show(t, "booking");
      const { view, click, sees } = widget;
      await click(/Tune-up/);
      for (const step of ["Which day?", "What time?"]) {
        await sees(step);
        await view.locator(".slots button").first().click();
      }
      let calls = 0;
      await intercept(widget, "confirm_booking", (route) =>
        calls++ ? route.fallback() : route.fetch().then(() => mishap(route, widget)),
      );
      await view.getByLabel("Name").fill("Test");
      await click("Confirm booking");
      await sees("Confirmed for Test");
      await widget.told("updatemodelcontext", /booking_confirmed/);
      await equals(() => alerts(widget), []);

      await widget.reloadFrame();
      await sees("Confirmed for Test");
      await sleep(500);
      assert.deepEqual([(await widget.heard("updatemodelcontext")).length, await alerts(widget)], [1, []]);
    });
  }

  test("that is double-clicked is one message, of one sentence", async (t) => {
    const { button, told, heard } = await show(t, "restaurant-carousel");
    await button("Plan a visit to Slow Kettle").dblclick();
    await told("message", /Slow Kettle/);
    await sleep(500);
    const content = [{ type: "text", text: "The user wants to eat at Slow Kettle." }];
    assert.deepEqual(await heard("message"), [{ role: "user", content }]);
    await told("updatemodelcontext", /table_wanted.*"audience":\["assistant"\]/);
  });
});

describe("the browser's storage", () => {
  const entries = ({ page }) => page.evaluate(() => Object.entries(localStorage));

  async function filledShop(t) {
    const shop = await show(t, "shop");
    await shop.click("Add Iron teapot");
    await eventually(async () => assert.equal((await entries(shop)).length, 1));
    return shop;
  }

  /** Saved state may come after the first paint, so an empty basket at first proves little. */
  async function startsEmpty(shop) {
    await shop.click("Add Stoneware mug");
    await shop.sees("$22.00 before tax");
  }

  test("keeps a basket for its own instance, and shows another app neither it nor its key", async (t) => {
    const shop = await filledShop(t);
    const [[key, value]] = await entries(shop);
    const id = shop.call.result._meta["widget/instanceId"];
    assert.doesNotMatch(key + value + atob(value), new RegExp(`teapot|widgetStateFormat|${id}`));

    await startsEmpty(await show(t, "shop", { beside: shop }));
    await shop.reloadFrame();
    await shop.sees("$68.00 before tax");
  });

  test("an entry that another app has changed is not believed", async (t) => {
    const shop = await filledShop(t);
    const [[key, value]] = await entries(shop);
    const bytes = Buffer.from(value, "base64");
    bytes[20] ^= 1;
    await shop.page.evaluate((entry) => localStorage.setItem(...entry), [key, bytes.toString("base64")]);
    await shop.reloadFrame();
    await startsEmpty(shop);
  });

  test("entries expire after 30 days, and those of other apps stay", async (t) => {
    const shop = await filledShop(t);
    const [[old]] = await entries(shop);
    await shop.page.evaluate(() => localStorage.setItem("theirs", "1"));
    await shop.page.context().addInitScript(() => ((now) => (Date.now = () => now() + 31 * 86_400_000))(Date.now));
    await startsEmpty(await show(t, "shop", { beside: shop }));
    await equals(
      async () => (await entries(shop)).map(([key]) => key).filter((key) => [old, "theirs"].includes(key)),
      ["theirs"],
    );
  });
});
