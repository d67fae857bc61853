// Each app's main flow, under AppBridge against the real server.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { ENGINES, launch } from "../support/browser.js";
import { inChat, PIXEL } from "../support/chat.js";
import { eventually } from "../support/eventually.js";
import { gallery, manifest } from "../support/servers.js";
import { SHOWCASE, showcase } from "../support/showcase.js";

const [browser, server] = await Promise.all([launch(), gallery()]);
after(() => Promise.all([browser.close(), server.stop()]));

const data = async (tool, input) => (await server.call(tool, input)).structuredContent;
const equals = (read, expected) => eventually(async () => assert.deepEqual(await read(), expected));

async function drag({ page }, from, to) {
  const middle = async (it) => it.boundingBox().then(({ x, y, width, height }) => [x + width / 2, y + height / 2]);
  await page.mouse.move(...(await middle(from)));
  await page.mouse.down();
  await page.mouse.move(...(await middle(to)), { steps: 4 });
  await page.mouse.up();
}

const FLOWS = {
  async dice({ click, sent }) {
    await click("Re-roll");
    await equals(async () => (await sent("tools/call")).map(({ params }) => params.name), ["roll_dice"]);
  },

  async tasks({ view, sees }, { call }) {
    await view.getByRole("checkbox", { name: "Sourdough" }).click();
    await sees("2 of 4 done");
    await equals(async () => (await data("show_tasks", call.input)).tasks[1].done, true);
  },

  async kanban(widget, { call, openai, mount }) {
    const { view, button, click, heard, alert } = widget;
    const doing = view.getByRole("group", { name: "Doing" });
    const stored = async () => (await data("show_board", call.input)).columns[1].cards.map(({ title }) => title);
    await drag(widget, button("Record the demo"), doing.getByRole("heading"));
    await equals(stored, ["Record the demo", "Redraw the icons"]);

    await drag(widget, button("Choose a date"), doing.getByRole("heading"));
    assert.match(await alert(), /“Doing” is full/);
    await equals(() => doing.locator(".title").allTextContents(), await stored());

    await click("Write the announcement");
    let shown = widget;
    if (openai) {
      await widget.told("requestModal", /announcement/);
      shown = await mount({ html: call.html }, { view: { mode: "modal", ...(await heard("requestModal"))[0] } });
    }
    await shown.view.getByRole("dialog").getByText("Two paragraphs").waitFor();
    assert.doesNotMatch(JSON.stringify([call.result.content, call.result.structuredContent]), /Two paragraphs/);
  },

  async listings({ click, told, reload }) {
    const { homes } = await data("search", { max_rent: 2000, min_bedrooms: 2 });
    assert.deepEqual(
      homes.map(({ name }) => name),
      ["Garden cottage", "Mill apartment"],
    );
    await click("Shortlist Garden cottage");
    await click("Harbour loft, $2,400");
    await told("updatemodelcontext", /shortlisted: Garden cottage, Harbour loft\..*"ids":\[1,2\]/);
    await (await reload()).view.getByRole("button", { name: "Shortlist Harbour loft", pressed: true }).waitFor();
  },

  async "restaurant-list"({ click, told, reload }) {
    await click("Favourite: Nine Tides");
    await told("updatemodelcontext", /favourite restaurants: Nine Tides/);
    await (await reload()).view.getByRole("button", { name: "Favourite: Nine Tides", pressed: true }).waitFor();
  },

  async "restaurant-carousel"({ view, click, told }) {
    await click("Next");
    await eventually(async () => assert.ok(await view.getByRole("group").evaluate((it) => it.scrollLeft > 400)));
    await click("Plan a visit to Three Limes");
    await told("message", /"The user wants to eat at Three Limes\."/);
    await told("updatemodelcontext", /table_wanted/);
  },

  async "restaurant-map"(widget, { openai }) {
    const { button, click, sees, told, reload } = widget;
    const offset = (of) => of.button(/Slow Kettle, /).getAttribute("style");
    const fitted = await offset(widget);
    await click(/Slow Kettle, /);
    const { x, y } = await widget.view.getByRole("application").boundingBox();
    await widget.page.mouse.move(x + 20, y + 20);
    await widget.page.mouse.down();
    await widget.page.mouse.move(x + 50, y + 30, { steps: 3 });
    await widget.page.mouse.up();
    await told(openai ? "setWidgetState" : "setviewstate", /"zoom"/);
    const [before, now] = [fitted, await offset(widget)].map((style) => style.match(/-?\d+/g).map(Number));
    assert.ok(Math.abs(now[0] - before[0] - 30) <= 1 && Math.abs(now[1] - before[1] - 10) <= 1, `${before} to ${now}`);
    const again = await reload();
    await equals(() => offset(again), await offset(widget));

    await click("Fullscreen");
    await sees("11:30–21:00");
    const { y: top, height } = await button(/Plan a visit/).boundingBox();
    assert.ok(top + height < 900 - 90, "the composer would cover the button");
  },

  async "restaurant-album"({ click, sees, view }) {
    await click("Berry tart");
    await sees("Butter Lane · 6 of 6");
    await eventually(async () => assert.ok(await view.locator("figure img").evaluate((it) => it.naturalWidth > 0)));
  },

  async "restaurant-video"({ view, button, click, sees, told }) {
    await eventually(async () =>
      assert.equal(await view.locator("video").evaluate((it) => Math.round(it.duration)), 12),
    );
    await click("Cheese");
    await sees("Mozzarella");
    await click("Picture in picture");
    await button("Cheese").waitFor({ state: "hidden" });
    await click("Fullscreen");
    await view.getByRole("slider").fill("11.7");
    await click("Play");
    await click(/Plan a visit/);
    await told("message", /Ember & Crust/);
  },

  async images({ view, click, told, heard, sees, alert, inFrame }, { openai }) {
    const pick = (name, type) =>
      inFrame(
        (html, [name, type, pixel]) => {
          const [input, files] = [html.querySelector("[type=file]"), new DataTransfer()];
          files.items.add(new File([Uint8Array.from(atob(pixel), (it) => it.charCodeAt(0))], name, { type }));
          input.files = files.files;
          input.dispatchEvent(new Event("change"));
        },
        [name, type, PIXEL],
      );
    await pick("notes.txt", "text/plain");
    assert.match(await alert(), /notes\.txt is not a PNG/);
    await pick("red.png", "image/png");
    await view.getByRole("slider", { name: "Saturation" }).fill("0");
    if (openai) {
      await click("From your library");
      await told("setWidgetState", /"imageIds":\["file_uploaded","file_selected"\]/);
      const { privateContent, ...shared } = (await heard("setWidgetState")).at(-1);
      assert.match(JSON.stringify(privateContent), /"saturation":0/);
      return assert.doesNotMatch(JSON.stringify([shared, await heard("updatemodelcontext")]), /saturation/);
    }
    await sees("attach it to a message");
    await click("Download");
    await told("downloadfile", /red-adjusted\.png/);
    const colour = await inFrame(
      async (_, blob) => {
        const image = Object.assign(new Image(), { src: `data:image/png;base64,${blob}` });
        await image.decode();
        const context = document.createElement("canvas").getContext("2d");
        context.drawImage(image, 0, 0);
        return [...context.getImageData(0, 0, 1, 1).data];
      },
      (await heard("downloadfile"))[0].contents[0].resource.blob,
    );
    assert.deepEqual(colour, [54, 54, 54, 255]);
  },

  async booking({ view, click, sees, told, alert, reload, heard }, { call }) {
    await click(/Tune-up/);
    await sees("Which day?");
    await view.locator(".slots button").first().click();
    await sees("What time?");
    await view.locator(".slots button").first().click();
    await sees("Check and confirm");

    // Someone else confirms the same time first.
    const mine = { booking: call.result.structuredContent.booking };
    const { day, time } = (await data("get_booking", mine)).choices;
    const { booking } = await data("start_booking", { service: "bike_fit" });
    await data("choose_day", { booking, day });
    await data("choose_time", { booking, day, time });
    assert.equal((await data("confirm_booking", { booking, day, time: "00:00", name: "Other" })).problem, "changed");
    assert.equal((await data("confirm_booking", { booking, day, time, name: "Other" })).step, "booked");
    assert.ok((await server.call("choose_day", { booking, day: "2000-01-02" })).isError);
    const late = { booking: (await data("start_booking", { service: "bike_fit" })).booking, day };
    await data("choose_day", late);
    assert.equal((await data("choose_time", { ...late, time })).problem, "time_taken");

    await view.getByLabel("Name").fill("Test");
    await view.getByLabel("Name").press("Enter");
    assert.match(await alert(), /Someone else has just taken that time/);
    await view.locator(".slots button").first().click();
    await click("Confirm booking");
    await told("updatemodelcontext", /booking_confirmed/);
    assert.deepEqual(await heard("message"), []);
    await (await reload()).sees("Confirmed for Test");
  },

  async shop({ page, click, sees, told, heard, alert, reload }, { openai, t }) {
    await click("Add Stoneware mug");
    await click("Add Stoneware mug");
    await click("Check out");
    await sees("$47.52");
    await click(/Declined card/);
    assert.match(await alert(), /declined/);
    await click(/Outage card/);
    await sees("The payment service did not answer");

    if (openai) {
      await click("Pay in this chat");
      await sees("The payment was cancelled");
      await page.evaluate(() => (window.token = "test_declined"));
      await click("Pay in this chat");
      await sees("The card was declined");
      await page.evaluate(() => (window.token = "test_token"));
      await click("Pay in this chat");
    } else {
      await click("Pay on the shop's page");
      await told("openlink", /shop\/checkout/);
      const shop = await browser.newPage(t, (await heard("openlink"))[0].url);
      await shop.getByRole("button", { name: "Pay 47.52 USD" }).click();
      await shop.getByText("is paid").waitFor();
    }
    await sees("Your order number is");
    await (await reload()).sees("Your order number is");
  },

  async explorer({ page, view, click, sees, told, heard }, { openai }) {
    const filter = { region: "West", note: "sum(" };
    const { summary } = await data("explore_orders", { title: "", charts: [], filter });
    const result = await page.evaluate(
      (filter) => window.bridge.callTool({ name: "filter_orders", arguments: { filter } }),
      filter,
    );
    assert.deepEqual(result.structuredContent, summary);
    await sees(`${summary.orders} sample orders`);
    await click("Amount");
    await eventually(async () => {
      const amounts = (await view.locator("td:nth-child(5)").allTextContents()).map((it) => +it.replace(/[$,]/g, ""));
      assert.deepEqual(
        amounts,
        amounts.toSorted((a, b) => a - b),
      );
    });
    if (openai) return;
    await click("Download as CSV");
    await told("downloadfile", /orders\.csv/);
    const rows = (await heard("downloadfile"))[0].contents[0].resource.text.trim().split("\r\n").slice(1);
    assert.equal(rows.length, summary.orders);
    assert.ok(rows.every((row) => row.endsWith(`,"'=SUM(A1:A9)"`)));
  },
};

test("every widget has a flow and a showcase", () => {
  const names = manifest().widgets.map(({ name }) => name);
  assert.deepEqual([Object.keys(FLOWS).toSorted(), Object.keys(SHOWCASE)], [names, names]);
});

for (const engine of ENGINES) {
  for (const openai of [false, true]) {
    describe(`on ${engine}, ${openai ? "with" : "without"} window.openai`, () => {
      for (const [name, flow] of Object.entries(FLOWS)) {
        test(name, async (t) => {
          const mount = (call, options) => inChat(browser, t, call, { engine, openai, ...options });
          const call = await showcase(server, name);
          const widget = await mount(call);
          await widget.sees(SHOWCASE[name].shows);
          assert.equal(await widget.engine(), engine);
          await flow(widget, { call, openai, mount, t });
        });
      }
    });
  }
}

test("the board's details are fetched where the host drops _meta", async (t) => {
  const call = await showcase(server, "kanban");
  const { click, sees } = await inChat(browser, t, { ...call, result: { ...call.result, _meta: undefined } });
  await click("Write the announcement");
  await sees("Two paragraphs");
});

test("the shop says so when the last teapots go before the user pays", async (t) => {
  const { click, sees, alert } = await inChat(browser, t, await showcase(server, "shop"));
  await click("Add Iron teapot");
  await click("Check out");
  await sees("Pay on the shop's page");
  const { session } = await data("create_checkout", { currency: "USD", items: [{ id: "teapot", quantity: 3 }] });
  await data("pay_with_saved_method", { checkout_session_id: session.id, method_id: "test_token" });
  await click(/Test card/);
  assert.equal(await alert(), "Iron teapot is out of stock.");
  await click("Change the basket");
  await sees("$68.00 · Out of stock");
});
