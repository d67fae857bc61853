// The gallery's widgets in the chat of real VS Code. Install it first: . tests/setup && install_vscode
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/eventually.js";
import { gallery } from "../support/servers.js";
import { SHOWCASE, showcase } from "../support/showcase.js";
import { vscode } from "./driver.js";

test("VS Code", async (t) => {
  const server = await gallery();
  t.after(() => server.stop());
  const chat = await vscode(t, server.url);

  /** Has the model open one of the gallery's widgets, and waits for its content. */
  async function show(name) {
    const { input } = await showcase(server, name);
    const widget = await chat.call(SHOWCASE[name].tool, input);
    await widget.sees(SHOWCASE[name].shows);
    return { ...widget, input };
  }

  for (const name of Object.keys(SHOWCASE)) {
    await t.test(`shows ${name}`, async () => {
      const { view } = await show(name);
      // A page whose engine has failed shows the result's text, which may hold the same words.
      assert.doesNotMatch(await view.locator("body").innerText(), /stopped working/);
      assert.equal(await view.locator("html").getAttribute("data-engine"), "js");
    });
  }

  await t.test("a ticked task reaches the server", async () => {
    const { view, sees, input } = await show("tasks");
    await view.getByRole("checkbox", { name: "Sourdough" }).click();
    await sees("2 of 4 done");
    await eventually(async () => {
      const { tasks } = (await server.call("show_tasks", input)).structuredContent;
      assert.equal(tasks.find(({ title }) => title === "Sourdough").done, true);
    });
  });

  const subtotal = ({ view }) => view.getByText("before tax").textContent();

  async function shopWithTeapot() {
    const shop = await show("shop");
    await shop.button("Add Iron teapot").click();
    await shop.sees("$68.00 before tax");
    return shop;
  }

  /** Talks until VS Code has destroyed a shop's `frame`, and scrolls back to the new one. */
  async function remount(shop, frame) {
    for (let count = 1; count <= 10; count++) await chat.send(`Message ${count}`);
    await eventually(() => assert.ok(frame.isDetached(), "VS Code kept the frame."));
    await shop.scrollBack();
    await shop.sees("Stoneware mug");
    assert.ok((await shop.frame()) !== frame, "The frame is not new.");
  }

  await t.test("the basket outlives its frame", async () => {
    const shop = await shopWithTeapot();
    await remount(shop, await shop.frame());
    await eventually(async () => assert.equal(await subtotal(shop), "$68.00 before tax"));
  });

  await t.test("a second shop has a basket of its own", async () => {
    const first = await shopWithTeapot();
    const frame = await first.frame();
    const second = await show("shop");
    assert.equal(await subtotal(second), "$0.00 before tax");
    // Saved state may come after the first paint, so an empty basket at first proves little.
    await second.button("Add Stoneware mug").click();
    await eventually(async () => assert.equal(await subtotal(second), "$22.00 before tax"));

    await remount(first, frame);
    await eventually(async () => assert.equal(await subtotal(first), "$68.00 before tax"));
  });

  const PLAN = "Plan a visit to Slow Kettle";

  await t.test("a hand-off, pressed twice, is one sentence, with the rest in the model's context", async () => {
    const sentence = "The user wants to eat at Slow Kettle.";
    const { view, button } = await show("restaurant-carousel");
    await button(PLAN).dblclick();
    await eventually(async () => assert.equal(await chat.draft(), sentence));
    await eventually(async () => assert.match((await chat.attached()).join("\n"), /table_wanted/));
    // VS Code would refuse a second message, since the first has filled the input box.
    assert.deepEqual(await view.getByRole("alert").filter({ hasText: /\S/ }).allTextContents(), []);

    const { prompt, attachments } = await chat.submit();
    assert.equal(prompt, sentence);
    for (const part of [/table_wanted/, /Ask when, and for how many/, /"name": ?"Slow Kettle"/]) {
      assert.match(attachments.join("\n"), part);
    }
  });

  await t.test("a hand-off that the user's draft blocks says what to do", async () => {
    const { view, button } = await show("restaurant-carousel");
    await chat.type("Half a thought");
    await button(PLAN).click();
    const notices = view.getByRole("alert").or(view.getByRole("status"));
    await eventually(async () => assert.match((await notices.allInnerTexts()).join("\n"), /message box/));
    assert.equal(await chat.draft(), "Half a thought");
  });

  await t.test("the model's context names a new roll", async () => {
    // With this many sides, a new roll all but surely differs, and is in no other text by chance.
    const { view, button, sees } = await chat.call("render_dice_widget", { sides: 1_000_000_000, value: 7 });
    await sees("1000000000-sided die");
    await button("Re-roll").click();
    const rolled = await view.locator("output", { hasText: /^(?!7$)\d+$/ }).textContent();

    const value = new RegExp(`\\b${rolled}\\b`);
    await eventually(async () => assert.match((await chat.attached()).join("\n"), value));
    assert.match((await chat.send("What did I roll?")).attachments.join("\n"), value);
  });
});
