// Every widget in every state, under the default policy, checked by axe-core.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { launch } from "../support/browser.js";
import { inChat } from "../support/chat.js";
import { gallery } from "../support/servers.js";
import { SHOWCASE, showcase, statesOf } from "../support/showcase.js";

const [browser, server] = await Promise.all([launch(), gallery()]);
after(() => Promise.all([browser.close(), server.stop()]));

/** Ways into the screens that a widget does not open on. Each is checked after its last click. */
const DEEPER = {
  booking: [[/Tune-up/], [/, \w+ \d+/], [/:\d\d/], ["Confirm booking"]],
  images: [["Try a sample"]],
  kanban: [["Move Record the demo"], ["Move Record the demo", "Write the announcement"]],
  listings: [["Shortlist Garden cottage"]],
  "restaurant-list": [["Favourite: Slow Kettle"]],
  "restaurant-map": [["Fullscreen"]],
  shop: [["Add Stoneware mug"], ["Check out", /Declined card/], [/Test card/]],
};

for (const [theme, width] of [
  ["light", 320],
  ["dark", 760],
]) {
  describe(`${theme}, at ${width} px`, () => {
    for (const [name, { shows }] of Object.entries(SHOWCASE)) {
      test(name, async (t) => {
        for (const state of statesOf(name)) {
          const call = await showcase(server, name, state);
          const widget = await inChat(browser, t, call, {
            engine: "js",
            theme,
            width,
            device: { reducedMotion: "reduce" },
          });
          await widget.view.locator("main").waitFor({ state: "attached" });
          if (state === "full") await widget.sees(shows);
          if (state === "failed") assert.equal(await widget.alert(), call.result.content[0].text);
          assert.deepEqual(await widget.faults(), [], state);
          for (const clicks of (state === "full" && DEEPER[name]) || []) {
            for (const button of clicks) await widget.button(button).first().click();
            await widget.view.locator("[aria-busy=true]").waitFor({ state: "detached" });
            assert.deepEqual(await widget.faults(), [], String(clicks));
          }
          await widget.page.context().close();
        }
      });
    }
  });
}
