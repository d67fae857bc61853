// The preview page, as `cargo widget preview` serves it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch } from "../support/browser.js";
import { officialExample, preview, previewPage } from "../support/cli.js";
import { eventually } from "../support/eventually.js";
import { handWritten, scriptedServer } from "../support/scripted-server.js";
import { gallery, post } from "../support/servers.js";

const [browser, server] = await Promise.all([launch(), gallery()]);
after(() => Promise.all([browser.close(), server.stop()]));

const visit = async (t, url) => previewPage(await browser.newPage(t, url, { viewport: { width: 1440, height: 1000 } }));

async function open(t, serverUrl = server.url) {
  const served = await preview(t, serverUrl);
  return { ...served, ...(await visit(t, served.url)) };
}

test("the switches reach the widget, and its state outlasts a remount and a change of host", async (t) => {
  const { view, call, choose, button, inspect } = await open(t);
  await call("show_restaurant_list");
  await view.getByRole("button", { name: "Favourite: Ember & Crust" }).click();
  await (await inspect("What the model sees")).getByText("favourite restaurants: Ember").waitFor();
  await (await inspect("State")).getByText('"favourites"').waitFor();
  await (await inspect("Log")).getByText("CSP: script-src blocked wasm-eval").waitFor();

  await choose("Theme", "dark");
  await view.locator("html[data-theme=dark]").waitFor();
  await choose("Locale", "de-DE");
  await choose("Device", "phone");
  await eventually(async () => assert.ok((await view.locator("html").evaluate(() => innerWidth)) < 375));
  await choose("Display", "fullscreen");
  await view.locator("[data-mode=fullscreen]").waitFor();

  for (const [again, hasOpenAi] of [
    [() => button("Remount").click(), false],
    [() => choose("Host", "window.openai only"), true],
  ]) {
    await view.locator("html").evaluate((html) => html.classList.add("old"));
    await again();
    await view.locator("html:not(.old) [aria-pressed=true]").waitFor();
    await view.getByText("★ 4,8").waitFor();
    assert.equal(await view.locator("html").evaluate(() => "openai" in window), hasOpenAi);
  }
});

test("the modal, the payment sheet and the file library work", async (t) => {
  const { page, view, modal, call, choose, button, inspect } = await open(t);
  await choose("Host", "Like ChatGPT");
  await button("create_board").click();
  await page.getByLabel("details").fill("Only for the widget");
  await button("Call").click();
  await page.locator(".words").waitFor();
  await call("show_board");
  await view.getByRole("button", { name: "Example", exact: true }).click();
  await modal.getByText("Only for the widget").waitFor();
  await modal.getByRole("button", { name: "Close" }).click();
  assert.doesNotMatch(await (await inspect("What the model sees")).textContent(), /Only for the widget/);

  await call("show_shop");
  for (const name of ["Add Stoneware mug", "Check out", "Pay in this chat"])
    await view.getByRole("button", { name }).click();
  await page.getByText("23.76 USD").waitFor();
  await button("Close").click();
  await view.getByText("The payment was cancelled").waitFor();
  await view.getByRole("button", { name: "Pay in this chat" }).click();
  await button("Pay").click();
  await view.getByText("Your order number is").waitFor();

  await call("show_images");
  await view.locator("[type=file]").setInputFiles("docs/images/gallery-light.png");
  await view.getByRole("button", { name: "Download original" }).waitFor();
  await view.getByRole("button", { name: "From your library" }).click();
  await button("sample.png").click();
  // The context is sent after a pause, and the panel reads what `window.openai` holds only when it is opened.
  await eventually(async () => {
    await page.getByRole("tab").filter({ hasNotText: "What the model sees" }).last().click();
    assert.match(await (await inspect("What the model sees")).textContent(), /"file_1",\s+"file_0"/);
  }, 5000);
});

test("input streams, calls can be slow or fail, and a case is saved once", async (t) => {
  const { page, view, call, button, fault, inspect, cases } = await open(t);
  await page.getByLabel("Stream the input").click();
  await call("explore_orders", { title: "A heading that takes a while to write" });
  await view.getByRole("heading", { name: /^A heading(?!.*write)/ }).waitFor();
  await (await inspect("Log")).getByText("tool-input-partial").first().waitFor();
  await page.getByLabel("Stream the input").click();

  await call("render_dice_widget", { sides: "20", value: "17" });
  await view.getByText("17").waitFor();
  for (const expected of [() => button("lucky"), () => page.getByText("lucky.json exists")]) {
    await page.getByLabel("Save the last call as").fill("lucky");
    await button("Save").click();
    await expected().waitFor();
  }
  const saved = readFileSync(join(cases, "lucky.json"), "utf8");
  assert.deepEqual(JSON.parse(saved).input, { sides: 20, value: 17 });

  await fault("Slow calls");
  await fault("Failed calls");
  await button("Call").click();
  await view.locator("[aria-busy=true]").waitFor();
  await view.getByText("The call failed").waitFor();

  writeFileSync(join(cases, "Notepad.JSON"), `\ufeff${saved.replaceAll("\n", "\r\n")}`);
  await page.reload();
  await button("Notepad").click();
  await view.getByText("17").waitFor();
});

test("a widget gets its declared domains only, and cannot reach the preview's endpoints", async (t) => {
  const entry = { html: handWritten({ before: "fetch('https://api.example/a').catch(() => {})" }) };
  const scripted = await scriptedServer(t, { show: entry });
  const { url, view, call, inspect } = await open(t, scripted.url);
  const { port } = new URL(url);
  const own = [`http://127.0.0.1:${port}`, `http://localhost:${port}`];
  entry.resource = { _meta: { ui: { csp: { connectDomains: own } } } };
  await call("show");
  await view.getByText("Hello").waitFor();
  await (await inspect("Log")).getByText("connect-src blocked https://api.example/a").waitFor();

  const body = { method: "tools/call", params: { name: "show" } };
  const tried = await view.locator("html").evaluate(
    (_, [own, body]) => {
      const options = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
      return Promise.all(
        own.map((origin) =>
          fetch(`${origin}/api/mcp`, options).then(
            (it) => it.status,
            () => "blocked",
          ),
        ),
      );
    },
    [own, body],
  );
  assert.deepEqual(tried, ["blocked", 403]);
  for (const headers of [{}, { origin: "null" }, { origin: own[1] }, { origin: own[0], host: "rebound.example" }]) {
    assert.equal((await post(`${url}api/mcp`, body, headers)).status, 403);
  }
  // Nor can a link start the parts of the page that call tools by themselves.
  assert.equal((await fetch(`${url}?check`)).url, url);
  assert.equal(scripted.calls.length, 1);
});

test("a widget with no handshake is hidden and gets no result, and the page says why", async (t) => {
  const scripted = await scriptedServer(t, { show: { html: handWritten({ confirm: false }) } });
  const { page, view, call, fault } = await open(t, scripted.url);
  await fault("Slow calls");
  await call("show");
  await page.getByText("has not finished its handshake").waitFor();
  await page.locator(".call:not(.running)").waitFor();
  assert.equal(await page.getByTitle("Widget").evaluate((frame) => getComputedStyle(frame).opacity), "0");
  assert.equal(await view.locator("body").innerText(), "");
});

test("the form offers every variant of an enum, and JSON for a union", async (t) => {
  const size = {
    oneOf: [
      { type: "string", enum: ["s", "m"] },
      { type: "string", const: "l" },
    ],
  };
  const shape = { anyOf: [{ type: "object", properties: { a: { type: "string" } } }, { type: "number" }] };
  const inputSchema = { type: "object", properties: { size, shape }, required: ["size"] };
  const scripted = await scriptedServer(t, { show: { tool: { inputSchema } } });
  const { page, view, button } = await open(t, scripted.url);
  await button("show").click();
  await page.getByLabel("size", { exact: true }).selectOption("l");
  await page.getByLabel("shape").fill("2");
  await button("Call").click();
  await view.getByText("Hello").waitFor();
  assert.deepEqual(scripted.calls[0].arguments, { size: "l", shape: 2 });
});

const OFFICIAL = {
  "basic-vanillajs": ["get-time", /\d{4}-\d\d-\d\dT/],
  "budget-allocator": ["get-budget-data", /Engineering/],
  "cohort-heatmap": ["get-cohort-data", /\d+ users|M1\b/],
};

for (const [name, [tool, shows]] of Object.entries(OFFICIAL)) {
  test(`the official ${name} example runs`, async (t) => {
    const { call, view } = await open(t, await officialExample(t, name));
    await call(tool);
    await view.getByText(shows).first().waitFor();
  });
}
