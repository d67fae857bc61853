// The shop's money, on two instances that share a database.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { eventually } from "../support/eventually.js";
import { gallery, galleryBinary, post, root, scratch } from "../support/servers.js";

const env = { WIDGET_DATABASE: join(scratch(), "db") };
const servers = await Promise.all([gallery([], { env }), gallery([], { env })]);
after(() => Promise.all(servers.map((server) => server.stop())));

const data = async (tool, input, on = 0) => (await servers[on].call(tool, input)).structuredContent;
const checkout = (items, currency = "USD") => data("create_checkout", { currency, items });
const complete = ({ id }, token, on, extra) =>
  data("complete_checkout", { checkout_session_id: id, payment_data: { token, provider: "test" }, ...extra }, on);
const inStock = async (id) => (await data("show_shop", {})).products.find((it) => it.id === id).in_stock;
const payOnPage = (url, token, headers) =>
  post(url, `token=${token}`, { "content-type": "application/x-www-form-urlencoded", ...headers });

/** The amounts that the test provider has charged for a session. It does not merge repeats itself. */
const charges = ({ id }) =>
  servers
    .flatMap(({ log }) => log)
    .filter((line) => line.includes(`test_charge_${id.slice(0, 8)}`))
    .map((line) => line.match(/amount=(\d+)/)[1]);

test("payments that race and repeat, by all three ways, charge once and give one receipt", async () => {
  const { session, page_url } = await checkout([{ id: "mug", quantity: 2 }]);
  const before = await inStock("mug");
  const [saved, , ...receipts] = await Promise.all([
    data("pay_with_saved_method", { checkout_session_id: session.id, method_id: "test_token" }),
    payOnPage(page_url, "test_token"),
    ...Array.from({ length: 12 }, (_, i) => complete(session, "test_token", i % 2)),
  ]);
  receipts.push(saved.session, await complete(session, "test_declined"));
  for (const { status, order } of receipts) assert.deepEqual([status, order.id], ["completed", receipts[0].order.id]);
  await eventually(() => assert.deepEqual(charges(session), ["4752"]));
  assert.equal(await inStock("mug"), before - 2);
  assert.match(await (await fetch(receipts[0].order.permalink_url)).text(), /is paid/);
});

test("prices and totals from the view are ignored", async () => {
  const { session } = await checkout([{ id: "sencha", quantity: 1, price: 1, total: 1 }]);
  const totals = [{ type: "total", display_text: "Total", amount: 1 }];
  const receipt = await complete(session, "test_token", 0, { totals, amount: 1, currency: "JPY" });
  assert.deepEqual([receipt.totals.at(-1).amount, receipt.currency], [1566, "USD"]);
  await eventually(() => assert.deepEqual(charges(session), ["1566"]));
});

test("a failed payment names its cause, takes nothing, and can be tried again", async () => {
  const { session } = await checkout([{ id: "mug", quantity: 1 }]);
  const before = await inStock("mug");
  const cases = [
    ["test_declined", "payment_declined", /declined/],
    ["test_unavailable", "invalid", /did not answer/],
    ["forged", "invalid", /not be verified/],
  ];
  for (const [token, code, words] of cases) {
    const { status, messages, order } = await complete(session, token);
    assert.deepEqual([status, messages[0].code, order], ["ready_for_payment", code, undefined]);
    assert.match(messages[0].content, words);
  }
  assert.deepEqual([charges(session), await inStock("mug")], [[], before]);
  assert.equal((await complete(session, "test_token")).status, "completed");
});

const cancel = ({ id }, on) => data("cancel_checkout", { checkout_session_id: id }, on);

test("a cancelled checkout gives its goods back, and cannot be paid from a tab that is still open", async () => {
  const { session, page_url } = await checkout([{ id: "mug", quantity: 1 }]);
  const before = await inStock("mug");
  await complete(session, "test_unavailable");
  assert.equal(await inStock("mug"), before - 1);
  assert.ok(!(await cancel(session, 1)).standing);

  await payOnPage(page_url, "test_token");
  assert.match(await (await fetch(page_url)).text(), /was cancelled/);
  assert.equal((await complete(session, "test_token")).status, "canceled");
  assert.deepEqual([charges(session), await inStock("mug")], [[], before]);
});

test("a charge whose answer was lost gives its receipt to a retry or a cancellation, and is not repeated", async () => {
  const retry = (session) => complete(session, "test_token");
  for (const next of [retry, async (session) => (await cancel(session)).standing.session]) {
    const { session } = await checkout([{ id: "mug", quantity: 1 }]);
    assert.match((await complete(session, "test_unanswered")).messages[0].content, /did not answer/);
    assert.equal((await next(session)).status, "completed");
    await eventually(() => assert.deepEqual(charges(session), ["2376"]));
  }
});

test("a cancellation that races a payment agrees with it", async () => {
  for (const lead of [0, 50]) {
    const { session } = await checkout([{ id: "mug", quantity: 1 }]);
    const [{ status }, { standing }] = await Promise.all([
      complete(session, "test_token"),
      setTimeout(lead).then(() => cancel(session, 1)),
    ]);
    assert.equal(status, standing ? "completed" : "canceled");
    await eventually(() => assert.deepEqual(charges(session), standing ? ["2376"] : []));
  }
});

test("two buyers of the last items do not both get them", async () => {
  const quotes = await Promise.all(
    [0, 1].map(() =>
      checkout([
        { id: "teapot", quantity: 1 },
        { id: "teapot", quantity: 1 },
      ]),
    ),
  );
  const results = await Promise.all(quotes.map(({ session }, on) => complete(session, "test_token", on)));
  assert.deepEqual(results.map(({ status, messages }) => messages[0]?.code ?? status).toSorted(), [
    "completed",
    "out_of_stock",
  ]);
  const refused = await servers[0].call("create_checkout", { currency: "USD", items: [{ id: "whisk", quantity: 1 }] });
  assert.deepEqual([refused.isError, refused.content[0].text], [true, "Bamboo whisk is out of stock."]);
});

test("yen have no decimals and dinars have three", async () => {
  for (const [currency, total] of [
    ["JPY", "3564 JPY"],
    ["KWD", "7.290 KWD"],
  ]) {
    const { content } = await servers[0].call("create_checkout", { currency, items: [{ id: "mug", quantity: 1 }] });
    assert.ok(content[0].text.includes(`for ${total} with tax`), content[0].text);
  }
});

test("the shop's page is behind the server's guards", async () => {
  const { session, page_url } = await checkout([{ id: "mug", quantity: 1 }]);
  assert.equal((await payOnPage(page_url, "test_token", { origin: "https://other.example" })).status, 403);
  assert.equal((await payOnPage(page_url, "test_token", { host: "other.example" })).status, 403);
  assert.equal((await fetch(`${page_url}0`)).status, 404);
  assert.equal((await data("get_checkout", { checkout_session_id: session.id })).session.status, "ready_for_payment");
});

test("live mode does not start without a real provider", () => {
  const { status, stderr } = spawnSync(galleryBinary, ["--stdio"], {
    cwd: root,
    env: { ...process.env, ...env, SHOP_MODE: "live" },
    encoding: "utf8",
  });
  assert.equal(status, 1);
  assert.match(stderr, /no real payment provider/);
});
