// The component catalogue, used by real keys, a real pointer and a finger.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { ENGINES, launch } from "../support/browser.js";
import { inChat } from "../support/chat.js";
import { eventually } from "../support/eventually.js";
import { page as built, payloads } from "../support/servers.js";

const browser = await launch();
after(() => browser.close());
const html = built("catalogue", "target/catalogue");

const equals = (read, expected) => eventually(async () => assert.deepEqual(await read(), expected));

async function catalogue(t, options, where = browser) {
  const widget = await inChat(where, t, { html }, options);
  await widget.sees("widget-ui");
  return {
    ...widget,
    example: (name) => widget.view.locator(`#${name} .example`),
    focused: () => widget.inFrame(() => document.activeElement.ariaLabel ?? document.activeElement.innerText.trim()),
    async keys(...keys) {
      for (const key of keys) await widget.page.keyboard.press(key);
    },
  };
}

for (const [theme, width, rtl] of [
  ["light", 1100],
  ["dark", 1100],
  ["light", 320, true],
  ["dark", 320],
]) {
  test(`axe finds nothing grave: ${theme}, ${width} px${rtl ? ", right to left" : ""}`, async (t) => {
    const { view, click, keys, faults } = await catalogue(t, { theme, width });
    if (rtl) await view.getByLabel("Right to left").click();
    await click("Send");
    await click("More");
    assert.deepEqual(await faults(), []);
    for (const opener of ["Opening hours", "Publish", "Details"]) {
      await keys("Escape");
      await click(opener);
      const open = view.locator(":popover-open[data-placed], dialog:modal").last();
      const { x, y, width: own } = await open.boundingBox();
      assert.ok(x >= 0 && x + own <= width, `${opener} is cut off`);
      assert.ok(y > -100 && y < 900, `${opener} is off the screen, at ${y}`);
      if (opener === "Details") assert.deepEqual(await faults(), []);
    }
  });
}

test("nothing moves when the user asks for reduced motion", async (t) => {
  // Playwright cannot emulate this in Firefox.
  const calm = await launch({ firefoxUserPrefs: { "ui.prefersReducedMotion": 1 } });
  const widgets = [await catalogue(t), await catalogue(t, { device: { reducedMotion: "reduce" } }, calm)];
  t.after(() => calm.close());
  const moving = ({ inFrame }) => inFrame(() => document.getAnimations().length > 0);
  await equals(() => Promise.all(widgets.map(moving)), [true, false]);
});

for (const engine of ENGINES) {
  describe(`on ${engine}`, () => {
    test("tabs, menus and dialogs take and give back the focus", async (t) => {
      const { view, example, button, keys, focused } = await catalogue(t, { engine });
      await example("tabs").getByRole("tab").first().focus();
      await keys("ArrowLeft");
      await example("tabs").getByText("The plan for Sunday").waitFor();
      await view.getByLabel("Right to left").click();
      await example("tabs").getByRole("tab", { selected: true }).focus();
      await keys("ArrowRight");
      await example("tabs").getByText("The plan for Saturday").waitFor();

      await button("More").press("Enter");
      await equals(focused, "Rename");
      await keys("ArrowDown", "Enter");
      await example("menu").getByText("Archived").waitFor();
      await equals(focused, "More");

      for (const close of ["Escape", "Enter"]) {
        await button("Details").press("Enter");
        await equals(focused, "Close");
        await keys(close);
        await equals(focused, "Details");
      }

      await button("Publish").focus();
      await view.getByRole("tooltip").waitFor();
      await keys("Escape");
      await view.getByRole("tooltip").waitFor({ state: "hidden" });
    });

    test("a form validates and submits by Enter, in a frame that may not submit", async (t) => {
      const { example, keys, page } = await catalogue(t, { engine });
      const [email, code] = ["Email", "Code"].map((label) => example("form").getByLabel(label));
      await code.fill("12");
      await keys("Enter");
      await example("form").getByText("A code has 4 characters.").waitFor();
      await page.keyboard.type("a@example.com");
      assert.deepEqual(
        [await email.inputValue(), await email.getAttribute("aria-invalid")],
        ["a@example.com", "false"],
      );
      await code.fill("1234");
      await keys("Enter");
      await example("form").getByText("Sent").waitFor();
      await example("form")
        .getByRole("button")
        .evaluate((button) => button.remove());
      await code.fill("12");
      await keys("Enter");
      await example("form").getByText("A code has 4 characters.").waitFor();

      await example("tag_input").getByLabel("Tags").focus();
      await page.keyboard.type("sunny, quiet,near");
      await keys("Enter", "Backspace");
      await equals(
        () =>
          example("tag_input")
            .locator(".ui-tags > span")
            .allTextContents()
            .then((all) => all.map((it) => it.trim())),
        ["quiet", "sunny"],
      );
    });

    test("a table of 100,000 rows scrolls to its end, sorts and filters, and draws few", async (t) => {
      const { example, keys } = await catalogue(t, { engine });
      const names = () => example("table").locator("td:first-child").allTextContents();
      await example("table").getByRole("group").focus();
      await keys("End");
      await equals(async () => (await names()).at(-1), "Parcel 100000");
      assert.ok((await names()).length < 20);
      await example("table").getByRole("button", { name: "Parcel" }).dblclick();
      await equals(async () => (await names()).slice(0, 2), ["Parcel 100000", "Parcel 99999"]);
      await example("table").getByLabel("Find").fill("PARCEL 54321");
      await equals(names, ["Parcel 54321"]);
    });

    test("an item moves by keyboard, and by taps", async (t) => {
      const { example, button, click, keys, focused } = await catalogue(t, { engine });
      const order = () => example("drag_and_drop").locator(".ui-item > div").allTextContents();
      await button("Move Pier").press("Enter");
      await keys("ArrowDown", "ArrowDown", "ArrowDown");
      await equals(() => example("drag_and_drop").locator("[aria-live]").textContent(), "Pier: Route, 3/3");
      await keys("Enter");
      await equals(order, ["Market", "Lighthouse", "Pier"]);
      await equals(focused, "Move Pier");
      await keys("Space", "ArrowUp", "Escape");
      await click("Move Market");
      await click("Move here");
      await equals(order, ["Lighthouse", "Pier", "Market"]);
    });
  });
}

// Only Chromium can be sent a moving finger, or an input method's events.
if (process.env.E2E_BROWSER !== "firefox") {
  test("a tag is not added while an input method composes it", async (t) => {
    const { page, example } = await catalogue(t);
    const input = await page.context().newCDPSession(page);
    const tags = () => example("tag_input").locator(".ui-tags > span").allInnerTexts();
    const before = await tags();
    await example("tag_input").getByLabel("Tags").click();
    await input.send("Input.imeSetComposition", { text: "とうきょう、", selectionStart: 6, selectionEnd: 6 });
    await input.send("Input.insertText", { text: "東京、" });
    await equals(tags, [...before, "東京"]);
  });

  test("a finger drags an item by its handle, and two pinch the map", async (t) => {
    const { page, example, button } = await catalogue(t, { device: { hasTouch: true } });
    const input = await page.context().newCDPSession(page);
    async function swipe(target, fingers) {
      await target.scrollIntoViewIfNeeded();
      const { x, y, width, height } = await target.boundingBox();
      for (let step = 0; step <= 8; step++) {
        const touchPoints = fingers(step).map(([dx, dy], id) => ({
          id,
          x: x + width / 2 + dx,
          y: y + height / 2 + dy,
        }));
        await input.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
      }
      await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    }
    await swipe(button("Move Lighthouse"), (step) => [[0, -15 * step]]);
    await equals(
      () => example("drag_and_drop").locator(".ui-item > div").allTextContents(),
      ["Lighthouse", "Pier", "Market"],
    );

    const offset = async () => Number((await button("Stop, B").getAttribute("style")).match(/\d+/));
    const before = await offset();
    await swipe(example("map").getByRole("application"), (step) => [
      [-40 - 5 * step, 0],
      [40 + 5 * step, 0],
    ]);
    await eventually(async () => assert.ok(Math.abs((await offset()) - 2 * before) < 6));
  });
}

test("a page holds the styles and icons of only the components that it uses", () => {
  const has = (page) =>
    [".ui-button {", ".ui-table {", ".ui-map {", "M19 14c1.49"].map((text) => payloads(page).memory.includes(text));
  assert.deepEqual(has(built("tasks")), [false, false, false, false]);
  assert.deepEqual(has(built("dice")), [true, false, false, false]);
  assert.deepEqual(has(built("restaurant-list")), [true, false, false, true]);
  assert.deepEqual(has(html), [true, true, true, false]);
});
