// The gallery, as the official client sees it.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";

import { join } from "node:path";
import { after, test } from "node:test";
import {
  gallery,
  galleryBinary,
  manifest as readManifest,
  page,
  root,
  scratch,
  target,
  transports,
} from "../support/servers.js";
import { SHOWCASE, showcase } from "../support/showcase.js";

const server = await gallery();
after(() => server.stop());
const manifest = readManifest();

const clients = transports(server.url, galleryBinary);

for (const [transport, connectClient] of Object.entries(clients)) {
  test(`tools and pages are those of the manifest, over ${transport}`, async (t) => {
    const client = await connectClient();
    t.after(() => client.close());
    const { tools } = await client.listTools();
    const byName = (tools) => Object.fromEntries(tools.map((tool) => [tool.name, tool]));
    assert.deepEqual(byName(tools), byName(manifest.widgets.flatMap((widget) => widget.tools)));
    const { resources } = await client.listResources();
    assert.deepEqual(
      resources.map(({ uri }) => uri),
      manifest.widgets.map(({ uri }) => uri),
    );
    for (const { name, uri, _meta } of manifest.widgets) {
      const { contents } = await client.readResource({ uri });
      assert.deepEqual(contents, [{ uri, mimeType: "text/html;profile=mcp-app", _meta, text: page(name) }]);
    }
    const roll = await client.callTool({ name: "roll_dice", arguments: { sides: 2 } });
    assert.match(roll.content[0].text, /^Rolled [12] on a d2\.$/);
    const { _next, ...data } = roll.structuredContent;
    assert.deepEqual(JSON.parse(roll.content.at(-1).text), data);
  });
}

test("only render tools own a widget, under every name that hosts read", async () => {
  const { tools } = await server.client.listTools();
  const owners = tools.filter(({ _meta }) => _meta.ui.resourceUri);
  assert.deepEqual(
    owners.map(({ name }) => name).toSorted(),
    Object.values(SHOWCASE)
      .map(({ tool }) => tool)
      .toSorted(),
  );
  for (const { _meta } of owners) {
    assert.match(_meta.ui.resourceUri, /^ui:\/\/[\w-]+\/[0-9a-f]{16}\.html$/);
    assert.equal(_meta["openai/outputTemplate"], _meta.ui.resourceUri);
    assert.equal(_meta["ui/resourceUri"], _meta.ui.resourceUri);
  }
});

test("each widget's result reads as text alone", async () => {
  for (const name of Object.keys(SHOWCASE)) {
    const { result } = await showcase(server, name);
    assert.match(result.content[0].text, /^[^{]*\w+ \w+/, name);
  }
});

const INSTANCE_ID = "widget/instanceId";

test("each result that opens a widget has a new instance id, which the model does not see", async () => {
  const ids = [];
  for (const name of Object.keys(SHOWCASE)) {
    const { input, result } = await showcase(server, name);
    for (const { _meta, ...forModel } of [result, await server.call(SHOWCASE[name].tool, input)]) {
      const id = _meta?.[INSTANCE_ID];
      assert.match(String(id), /^[0-9a-f]{32}$/, name);
      assert.ok(!JSON.stringify(forModel).includes(id), name);
      ids.push(id);
    }
  }
  assert.equal(new Set(ids).size, ids.length);
});

test("an instance id goes beside hidden data, and not on a failure or a result without a widget", async () => {
  const { result } = await showcase(server, "kanban");
  assert.deepEqual(Object.keys(result._meta).toSorted(), ["details", INSTANCE_ID]);
  const { result: failure } = await showcase(server, "kanban", "failed");
  assert.deepEqual(Object.keys(failure._meta), ["widget/errorCode"]);
  assert.equal((await server.call("roll_dice", { sides: 6 }))._meta, undefined);
});

test("a result that is replayed for an idempotency key has a new instance id", async () => {
  const start = () => server.call("start_booking", {}, { idempotencyKey: "one key for both calls" });
  const [first, second] = [await start(), await start()];
  assert.deepEqual(second.structuredContent, first.structuredContent);
  assert.notEqual(second._meta?.[INSTANCE_ID], first._meta?.[INSTANCE_ID]);
});

test("instance ids do not hide a repeated result from the loop guard", async () => {
  const show = () => server.call("render_dice_widget", { sides: 6, value: 2 }, { "openai/session": "stuck" });
  for (let count = 1; count < 5; count++) await show();
  const { content, _meta } = await show();
  assert.match(content.at(-2).text, /same result 5 times/);
  assert.ok(_meta?.[INSTANCE_ID]);
});

test("bad arguments give an error result that names the field", async () => {
  const cases = [
    ["roll_dice", {}, /"sides" is a required/],
    ["roll_dice", { sides: 1 }, /`sides`: .*minimum of 2/],
    ["roll_dice", { sides: "six" }, /`sides`: .*"integer"/],
    ["roll_dice", { sides: 2.5 }, /`sides`/],
    ["roll_dice", { sides: 2 ** 40 }, /`sides`: .*u32/],
    ["roll_dice", { sides: 2 ** 60 }, /`sides` is an integer past 2\^53/],
    ["render_dice_widget", { sides: 6, value: 7 }, /`value`/],
    [
      "create_tasks",
      {
        tasks: [
          { title: "a", category: "b" },
          { title: 1, category: "b" },
        ],
      },
      /`tasks\[1\]\.title`/,
    ],
    ["show_tasks", { list: "nope" }, /`list`/],
  ];
  for (const [name, input, message] of cases) {
    const result = await server.call(name, input);
    assert.equal(result.isError, true, JSON.stringify(input));
    assert.match(result.content[0].text, message);
  }
});

test("what does not exist is a protocol error", async () => {
  await assert.rejects(server.call("nope", {}), { code: -32602 });
  await assert.rejects(server.client.readResource({ uri: "ui://nope/0.html" }), /Unknown resource/);
});

test("a list is named by 128 random bits, and reads well as text", async () => {
  const create = () => server.call("create_tasks", { tasks: [{ title: "Milk", category: "Shop" }] });
  const [first, second] = [await create(), await create()];
  assert.match(first.structuredContent.list, /^[0-9a-f]{32}$/);
  assert.notEqual(first.structuredContent.list, second.structuredContent.list);
  assert.equal(first.content[0].text, "0 of 1 tasks done.\n[ ] Milk (Shop)");
});

test("a dist/ that does not fit stops the server, with the fix", () => {
  const dist = scratch();
  const complaint = () => {
    const { status, stderr } = spawnSync(galleryBinary, ["--stdio", "--dist", dist], { encoding: "utf8" });
    assert.equal(status, 1);
    return stderr;
  };
  assert.match(complaint(), /cannot read .*manifest\.json.*cargo widget build/);

  cpSync(join(root, "dist"), dist, { recursive: true });
  const write = (text) => writeFileSync(join(dist, "manifest.json"), text);
  write(JSON.stringify({ ...manifest, widgets: manifest.widgets.filter(({ name }) => name !== "dice") }));
  assert.match(complaint(), /`render_dice_widget` is shown by the widget `dice`, which has not been built/);
  write(JSON.stringify(manifest).replaceAll('"category":{', '"group":{'));
  assert.match(complaint(), /`tasks` was built against another version of `create_tasks`/);
});

test("the official Python client works over HTTP and stdio", () => {
  const script = join(import.meta.dirname, "client.py");
  const printed = execFileSync("python", [script, server.url, galleryBinary, join(scratch(), "db")], { cwd: root });
  // This client declares no support for widgets, so it is not offered the tools that only they may call.
  const forModel = ({ _meta }) => _meta.ui.visibility?.includes("model") ?? true;
  const seen = {
    tools: new Set(manifest.widgets.flatMap(({ tools }) => tools.filter(forModel).map(({ name }) => name))).size,
    done: true,
    page: page("tasks").length,
    isError: true,
  };
  assert.deepEqual(JSON.parse(printed), { http: seen, "http, with a handshake": seen, stdio: seen });
});

test("the dice server runs alone, and compiles neither the store nor sign-in", () => {
  const tree = (name) => execFileSync("cargo", ["tree", "-p", name, "-e", "normal"], { cwd: root, encoding: "utf8" });
  for (const optional of ["sqlx", "jsonwebtoken", "reqwest"]) {
    assert.deepEqual(
      ["dice", "gallery"].map((name) => tree(name).includes(`${optional} v`)),
      [false, true],
      optional,
    );
  }
  const input = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "t", version: "1" } },
    },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "roll_dice", arguments: { sides: 2 } } },
  ]
    .map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
    .join("");
  const { stdout } = spawnSync(join(target, "debug/dice-server"), ["--stdio"], { cwd: root, input, encoding: "utf8" });
  assert.match(stdout, /Rolled [12] on a d2/);

  const env = { ...process.env, WIDGET_ISSUER: "https://issuer.example", PORT: "0" };
  const { stderr } = spawnSync(join(target, "debug/dice-server"), {
    cwd: root,
    env,
    encoding: "utf8",
    timeout: 10_000,
  });
  assert.match(stderr, /an issuer is set, and the `auth` feature is off/);
});
