// The guards, as they are by default.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { eventually } from "../support/eventually.js";
import { gallery, galleryBinary, post, root, scratch, toolCall } from "../support/servers.js";

const server = await gallery();
after(() => server.stop());

const LIST = { method: "tools/list" };
const repeat = async (times, call) => Array.fromAsync({ length: times }, (_, index) => call(index));
const words = ({ content }) => content.map(({ text }) => text).join("\n");
const tasks = [{ title: "Milk", category: "Shop" }];

test("a model that repeats a write is stopped, in its own conversation only", async () => {
  const create = (talk) => server.call("create_tasks", { tasks }, { "openai/session": talk });
  const results = await repeat(12, () => create("looping"));
  assert.deepEqual(
    results.map(({ isError }) => isError),
    [...Array(10).fill(false), true, true],
  );
  assert.match(words(results[10]), /You are in a loop: create_tasks has run 10 times.*not run/);
  assert.equal((await create("another")).isError, false);
  await server.call("show_tasks", { list: results[0].structuredContent.list }, { "openai/session": "looping" });
  assert.equal((await create("looping")).isError, false);
});

test("callers who share only an address, and retries with a key, are not taken for a loop", async () => {
  const keyed = { "openai/session": "retrying", idempotencyKey: "one key for all twelve" };
  for (const meta of [undefined, keyed]) {
    const answers = await repeat(12, () => post(server.url, toolCall("create_tasks", { tasks }, meta)));
    assert.equal(new Set(answers.map((it) => it.json().result.structuredContent.list)).size, meta ? 1 : 12);
  }
});

test("a whole number may be written as a float", async () => {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, ...toolCall("roll_dice", { sides: 6 }) }).replace(":6", ":6.0");
  assert.match((await post(server.url, body)).text, /on a d6/);
});

test("a model that repeats a failing call is told that it loops", async () => {
  const results = await repeat(5, () => server.call("show_tasks", { list: "nope" }));
  assert.deepEqual(
    results.map((result) => /This is a loop/.test(words(result))),
    [false, false, false, false, true],
  );
  assert.match(words(results[4]), /^There is no such `list`/);
  assert.deepEqual(
    results[4].content.map((block) => block.annotations?.audience),
    [undefined, ["assistant"]],
  );
});

test("re-rolls, polling and repeated ticks are never refused", async () => {
  const { list } = (await server.call("create_tasks", { tasks })).structuredContent;
  for (const [name, input] of [
    ["roll_dice", { sides: 2 }],
    ["show_tasks", { list }],
    ["set_task_done", { list, id: 1, done: true }],
  ]) {
    for (const result of await repeat(100, () => server.call(name, input))) {
      assert.equal(result.isError, false, name);
      const { _next, ...data } = result.structuredContent;
      assert.deepEqual(JSON.parse(result.content.at(-1).text), data);
    }
  }
  assert.match(words(await server.call("set_task_done", { list, id: 1, done: true })), /same result 101 times/);
});

test("foreign origins and names get 403, and the refusal names the setting", async () => {
  assert.equal(new URL(server.url).hostname, "127.0.0.1");
  const allowed = await post(server.url, LIST, { origin: "http://localhost:3000" });
  assert.deepEqual([allowed.status, allowed.headers["access-control-allow-origin"]], [200, "http://localhost:3000"]);
  for (const origin of ["https://foreign.example", "null", "http://localhost.foreign.example"]) {
    const { status, headers, text } = await post(server.url, LIST, { origin });
    assert.deepEqual([status, headers["access-control-allow-origin"]], [403, undefined]);
    assert.match(text, /--allow-origin/);
  }
  const { status, text } = await post(server.url, LIST, { host: "tunnel.example" });
  assert.equal(status, 403);
  assert.match(text, /--public-url https:\/\/tunnel\.example/);
});

test("one setting serves a public name", async (t) => {
  const tunnelled = await gallery([], { env: { WIDGET_PUBLIC_URL: "https://tunnel.example" } });
  t.after(() => tunnelled.stop());
  const status = async (headers) => (await post(tunnelled.url, LIST, headers)).status;
  assert.equal(await status({ host: "Tunnel.example", origin: "https://tunnel.example" }), 200);
  assert.equal(await status({ host: "other.example" }), 403);
  assert.equal(await status({ host: "tunnel.example", origin: "https://chat.example" }), 200);
  const fromPage = { origin: "http://tunnel.example", "sec-fetch-site": "cross-site" };
  assert.equal(await status({ host: "tunnel.example", ...fromPage }), 403);
});

test("a caller past the rate limit gets 429, and others do not", async (t) => {
  const limited = await gallery(["--rate-limit", "2", "--public-url", "https://tunnel.example"]);
  t.after(() => limited.stop());
  // The proxy appends the address that it saw. What comes before that is the client's own say.
  const from = (address, claimed) => post(limited.url, LIST, { "x-forwarded-for": `192.0.2.${claimed}, ${address}` });
  const answers = await Promise.all(Array.from({ length: 30 }, (_, index) => from("198.51.100.1", index)));
  const refused = answers.filter(({ status }) => status === 429);
  assert.ok(refused.length >= 10 && refused.length <= 22, `${refused.length} were refused`);
  assert.equal(refused[0].headers["retry-after"], "1");
  assert.match(refused[0].json().error.message, /2 a second/);
  assert.equal((await from("198.51.100.2", 0)).status, 200);
  await eventually(async () => assert.equal((await from("198.51.100.1", 0)).status, 200));
});

const nested = (depth) =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, ...toolCall("roll_dice", { sides: 6, x: 0 }) }).replace(
    '"x":0',
    `"x":${"[".repeat(depth)}${"]".repeat(depth)}`,
  );
const oversized = JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  ...toolCall("roll_dice", { sides: 6, x: "x".repeat(4 << 20) }),
});

test("oversized, too deep and malformed requests get a clear refusal, and the server serves on", async () => {
  const cases = [
    ["{}", { "content-length": 1 << 30, connection: "close" }, 413, /at most 4194304 bytes/],
    [oversized, { "transfer-encoding": "chunked" }, 413, /at most 4194304 bytes/],
    [nested(62), {}, 400, /at most 64 deep/],
    [nested(1_000_000), {}, 400, /at most 64 deep/],
    ['{"jsonrpc":', {}, 400, /-32700.*not JSON.*line 1/],
    ["", {}, 400, /not JSON/],
    [Buffer.from([0x7b, 0x22, 0xff, 0x22, 0x3a, 0x31, 0x7d]), {}, 400, /not JSON/],
    ['[{"jsonrpc":"2.0","id":1,"method":"ping"}]', {}, 400, /one JSON-RPC object/],
    ['{"id":1,"method":"ping"}', {}, 400, /JSON-RPC/],
    [{ method: "tools/call", params: { name: 7 } }, {}, 200, /"error".*(-32602|-32601)/],
    [LIST, { "content-type": "text/plain" }, 415, /application\/json/],
  ];
  for (const [index, [body, headers, status, message]] of cases.entries()) {
    const answer = await post(server.url, body, headers);
    assert.equal(answer.status, status, `case ${index}: ${answer.text}`);
    assert.match(answer.text, message);
  }
  assert.match((await post(server.url, nested(61))).text, /Rolled/);
});

test("over stdio too, bad lines are refused and the server serves on", async (t) => {
  const child = spawn(galleryBinary, ["--stdio", "--log", "off", "--database", join(scratch(), "db")], { cwd: root });
  t.after(() => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = async (line) => (child.stdin.write(`${line}\n`), (await lines.next()).value);
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "t", version: "1" } };
  await send(JSON.stringify({ jsonrpc: "2.0", id: 0, method: "initialize", params }));
  child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\r\n');
  assert.match(await send("{not json"), /-32700/);
  assert.match(await send(nested(1000)), /at most 64 deep/);
  assert.match(await send(oversized), /at most 4194304 bytes/);
  assert.match(await send(nested(1)), /Rolled/);
});
