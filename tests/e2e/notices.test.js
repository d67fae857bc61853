// A notice is in sight, wherever the user is in the widget, and disturbs nothing.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { ENGINES, launch } from "../support/browser.js";
import { eventually } from "../support/eventually.js";
import { page } from "../support/servers.js";

const browser = await launch();
after(() => browser.close());

/** The height of the window, and how much of its foot a host's composer may cover. */
const [WINDOW, COMPOSER] = [480, 96];
const rows = Array.from({ length: 60 }, (_, id) => ({ id, title: `Row ${id}`, category: "All", done: false }));
const tasks = (count = rows.length) => ({ name: "tasks", data: { list: "x", tasks: rows.slice(0, count) } });
const board = { name: "kanban", data: { board: "x", title: "Board", columns: [{ name: "All", cards: rows }] } };

/** Puts the frame in a long conversation, and holds the view's calls, its first refresh too, until `refuse`. */
function behave(message, host) {
  const { frameHeight, displayMode } = host.data;
  if (message.method === "ui/initialize") {
    host.frame.style.marginBlock = displayMode === "inline" ? "1000px" : "0";
    window.held = [];
    const failure = { isError: true, content: [{ type: "text", text: "The server is down." }] };
    window.refuse = () => window.held.splice(0).map((call) => host.reply(call, failure));
    return host.welcome(message, { serverTools: {} }, { displayMode });
  }
  if (message.method === "tools/call") return window.held.push(message);
  return message.method === "ui/notifications/size-changed" && frameHeight && (host.frame.style.height = frameHeight);
}

const FRAMES = {
  "a frame as tall as its content": {},
  "a frame of capped height": { frameHeight: "400px" },
  "a capped frame that is taller than the window": { frameHeight: "900px" },
  fullscreen: { frameHeight: "100vh", displayMode: "fullscreen" },
};

for (const engine of ENGINES) {
  describe(`on ${engine}`, () => {
    async function mount(t, { name, data }, frame) {
      const result = { content: [], structuredContent: data };
      const options = { engine, html: page(name), result, behave, displayMode: "inline", ...frame };
      const widget = await browser.mountScripted(t, options);
      const row = (id) => widget.view.getByText(`Row ${id}`, { exact: true });
      const notice = widget.view.getByRole("alert").filter({ hasText: "The server is down." });
      const settle = () => widget.page.waitForTimeout(500);
      await row(0).waitFor();
      await settle();

      /** Where an element is in the window, and whether it is what a click on its middle would hit. */
      async function place(locator) {
        const frameTop = await widget.page.evaluate(() => window.frame.getBoundingClientRect().top);
        return locator.evaluate((element, frameTop) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          const isOnTop = element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
          return { top: Math.round(frameTop + y), bottom: Math.round(frameTop + y + height), isOnTop };
        }, frameTop);
      }
      return {
        ...widget,
        row,
        notice,
        place,
        settle,
        scrollTo: (locator) => locator.evaluate((it) => it.scrollIntoView({ block: "center" })).then(settle),
        refuse: () => eventually(async () => assert.ok(await widget.page.evaluate(() => window.refuse().length))),
        inSight: (locator, floor = WINDOW) =>
          eventually(async () => {
            const found = await place(locator);
            assert.ok(found.top >= 0 && found.bottom <= floor && found.isOnTop, JSON.stringify(found));
          }, 5000),
      };
    }

    for (const [name, frame] of Object.entries(FRAMES)) {
      test(`a failed tick far down ${name} is in sight, and moves and hides no row`, async (t) => {
        const { row, notice, place, inSight, scrollTo, ...widget } = await mount(t, tasks(), frame);
        await scrollTo(row(30));
        await row(30).click();
        const before = await place(row(30));
        await widget.refuse();
        await inSight(notice, WINDOW - COMPOSER);
        assert.deepEqual(await place(row(30)), before);
        assert.equal(await widget.inFrame(() => document.activeElement.value), "30");

        // The rows that it covers at first, and the rows at each end.
        for (const id of [32, 33, 34, 0, 59]) {
          await scrollTo(row(id));
          await inSight(row(id));
          await inSight(notice);
        }
      });

      test(`a Shell's notice far down ${name} is in sight, under no dialog`, async (t) => {
        const { row, notice, place, inSight, scrollTo, view, ...widget } = await mount(t, board, frame);
        await scrollTo(row(30));
        const before = await place(row(30));
        await widget.refuse();
        await inSight(notice, WINDOW - COMPOSER);
        assert.equal((await place(row(30))).top, before.top);

        await row(30).dispatchEvent("click");
        const close = view.getByRole("button", { name: "Close" });
        await close.waitFor();
        await inSight(notice);
        await scrollTo(close);
        await inSight(close);
        await close.click();
        await close.waitFor({ state: "detached" });
        await inSight(notice);
      });
    }

    test("a notice in a short list moves and covers no row", async (t) => {
      const { row, notice, place, inSight, scrollTo, ...widget } = await mount(t, tasks(3));
      await scrollTo(row(2));
      const before = await place(row(2));
      await widget.refuse();
      await widget.settle();
      await inSight(notice);
      assert.deepEqual(await place(row(2)), before);
      assert.ok((await place(notice)).top >= before.bottom);
    });

    test("a notice in a widget that is out of sight waits there for the user", async (t) => {
      const { row, notice, inSight, scrollTo, ...widget } = await mount(t, tasks());
      await widget.page.evaluate(() => {
        document.body.appendChild(document.createElement("input")).focus({ preventScroll: true });
      });
      await widget.refuse();
      await notice.waitFor({ state: "attached" });
      await widget.settle();
      assert.deepEqual(await widget.page.evaluate(() => [scrollY, document.activeElement.tagName]), [0, "INPUT"]);
      await scrollTo(row(20));
      await inSight(notice);
    });
  });
}
