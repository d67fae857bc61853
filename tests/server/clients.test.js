// Clients and models as they really behave, and the parts of MCP beyond tools and pages.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { eventually } from "../support/eventually.js";
import { connect, gallery, galleryBinary, manifest, post, proving, toolCall, transports } from "../support/servers.js";

const [server, shop] = await Promise.all([proving(), gallery()]);
after(() => Promise.all([server.stop(), shop.stop()]));

const echo = async (input) => {
  const { structuredContent, content } = await server.call("echo", { kind: "rest", ...input });
  return structuredContent ?? content[0].text;
};

for (const [name, connectClient] of Object.entries(
  transports(shop.url, galleryBinary, [], undefined, { capabilities: {} }),
)) {
  test(`a client with no widgets gets no app-only tool until it reads a page, over ${name}`, async (t) => {
    const client = await connectClient();
    t.after(() => client.close());
    const names = (await client.listTools()).tools.map((tool) => tool.name);
    assert.ok(names.includes("show_shop") && !names.includes("pay_with_saved_method"));
    const load = () => client.callTool({ name: "get_orders", arguments: {} });
    await assert.rejects(load(), /for widgets alone/);
    await client.readResource({ uri: "ui://explorer/0.html" });
    assert.equal((await load()).isError, false);
  });
}

test("the payment sheet may give a whole name, or only an email", async () => {
  for (const buyer of [{ name: "A B", email: "a@example.com" }, { email: "a@example.com" }]) {
    const items = [{ id: "mug", quantity: 1 }];
    const { session } = (await shop.call("create_checkout", { currency: "USD", items })).structuredContent;
    const payment_data = { token: "test_token", provider: "test" };
    const paid = await shop.call("complete_checkout", { checkout_session_id: session.id, buyer, payment_data });
    assert.equal(paid.structuredContent?.status, "completed");
  }
});

test("a client that takes only JSON gets it, even from a tool that reports progress", async () => {
  for (const accept of ["application/json", "*/*", []]) {
    const answer = await post(server.url, toolCall("slow_read", { steps: 2 }, { progressToken: 1 }), { accept });
    assert.deepEqual([answer.status, answer.json().result.structuredContent], [200, { steps: 2 }]);
  }
});

test("a refusal is a logged JSON-RPC error, with the request's id or none", async () => {
  const refusals = () => server.log.filter((line) => line.includes("refused")).length;
  const before = refusals();
  for (const [headers, id] of [
    [{ origin: "https://foreign.example" }, undefined],
    [{ "content-type": "text/plain" }, 1],
    [{ "mcp-protocol-version": "1999-01-01" }, 1],
  ]) {
    const reply = (await post(server.url, { method: "tools/list" }, headers)).json();
    assert.deepEqual([reply.id, typeof reply.error.message], [id, "string"]);
  }
  await eventually(() => assert.equal(refusals(), before + 3));
});

test("arguments that can mean only one thing are taken", async () => {
  assert.equal((await shop.call("roll_dice", { sides: "6" })).structuredContent?.sides, 6);
  assert.match((await shop.call("roll_dice", { sides: "six" })).content[0].text, /`sides`.*integer/);
  const loose = { count: "6", ids: '[1,"2"]', text: "7", day: "friday", anything: "[1]", kind: "Rest" };
  assert.deepEqual(await echo(loose), {
    count: 6,
    ids: [1, 2],
    text: "7",
    day: "Friday",
    anything: "[1]",
    kind: "rest",
  });
  assert.deepEqual((await echo({ ids: null, count: null })).ids, []);
  assert.match(await echo({ text: 7 }), /`text`.*string/);
});

test("an error names the field, the format, the variant's need and the choices", async () => {
  assert.match(await echo({ kind: "rename" }), /^Invalid arguments: "name" is a required property\.$/);
  assert.match(await echo({ kind: "jump" }), /`kind`: must be one of "rest", "rename", "ping"/);
  assert.match(await echo({ kind: "ping", address: "here" }), /`address`: must have the format "ipv4"/);
  assert.match(
    await echo({ day: "Sunday" }),
    /`day`: must be one of "Monday", "Tuesday", "Wednesday", "Thursday", "Friday"/,
  );
});

test("schemas use only what every host takes", async () => {
  function faults(schema, path, isInput) {
    if (typeof schema !== "object") return [`${path} is ${schema}`];
    const own = [
      Array.isArray(schema.type) && "a list of types",
      isInput && (schema.oneOf || "const" in schema) && "oneOf or const",
    ];
    const inner = Object.entries({
      ...schema.properties,
      ...schema.anyOf,
      ...(schema.items && { items: schema.items }),
    });
    return own
      .filter(Boolean)
      .map((it) => `${path} has ${it}`)
      .concat(inner.flatMap(([key, it]) => faults(it, `${path}.${key}`, isInput)));
  }
  const lists = await Promise.all([server, shop].map(({ client }) => client.listTools()));
  for (const { name, inputSchema, outputSchema = {} } of lists.flatMap(({ tools }) => tools)) {
    assert.ok(inputSchema.properties && !inputSchema.anyOf && !inputSchema.allOf, name);
    assert.deepEqual([...faults(inputSchema, name, true), ...faults(outputSchema, name, false)], []);
  }
  const { properties } = lists[0].tools.find(({ name }) => name === "echo").inputSchema;
  assert.deepEqual([properties.kind.enum, properties.count.type], [["rest", "rename", "ping"], "integer"]);
});

test("a result has pictures, sounds, files and _meta, and a handler has its state", async () => {
  const { content, _meta } = await server.call("draw", {});
  assert.deepEqual(content, [
    { type: "image", data: "iVA=", mimeType: "image/png" },
    { type: "audio", data: "UklGRg==", mimeType: "audio/wav" },
    { type: "resource", resource: { uri: "file:///a.csv", mimeType: "text/csv", text: "a,b" } },
    { type: "text", text: '{"text":"ink"}' },
  ]);
  assert.equal(_meta["host/key"], 1);
});

test("there are instructions, icons and added _meta", async () => {
  const { icons, _meta } = (await server.client.listTools()).tools.find(({ name }) => name === "draw");
  assert.deepEqual(
    [server.client.getInstructions(), icons, _meta.ui],
    ["Prove things.", [{ src: "https://example.com/draw.png" }], { visibility: ["model", "app"], extra: 1 }],
  );
});

const MODERN = { versionNegotiation: { mode: { pin: "2026-07-28" } } };

test("a page may be cached only under its own hash", async (t) => {
  const client = await connect(shop.url, MODERN);
  t.after(() => client.close());
  const lifetime = async (uri) => (await client.readResource({ uri })).ttlMs;
  const { uri } = manifest().widgets.find(({ name }) => name === "dice");
  assert.deepEqual([await lifetime(uri), await lifetime("ui://dice/0.html")], [86_400_000, 0]);
});

test("a handler beside ours serves prompts, resources and elicitation", async (t) => {
  const client = await connect(server.url, { ...MODERN, capabilities: { elicitation: { form: {} } } });
  t.after(() => client.close());
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { name: "Ana" } }));
  assert.equal((await client.listPrompts()).prompts[0].name, "greet");
  assert.equal((await client.getPrompt({ name: "greet" })).messages[0].content.text, "Greet anyone.");
  assert.equal((await client.readResource({ uri: "note://1" })).contents[0].text, "A note.");
  assert.match((await client.callTool({ name: "ask", arguments: {} })).content[0].text, /"name":"Ana"/);
});

test("with no store to honour it, a key does not lift the loop guard", async (t) => {
  const storeless = await proving([], { env: { VARIANT: "storeless" } });
  t.after(() => storeless.stop());
  const meta = { "openai/session": "talk", idempotencyKey: "one key for all eleven" };
  for (let call = 0; call < 10; call++) await storeless.call("deal", {}, meta);
  assert.match((await storeless.call("deal", {}, meta)).content[0].text, /You are in a loop/);
});
