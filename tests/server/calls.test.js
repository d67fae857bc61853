// What becomes of a call: its result, its failures, its time, and its line in the log.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../support/eventually.js";
import { post, proving, provingBinary, scratch, toolCall, transports } from "../support/servers.js";

const server = await proving(["--call-timeout", "1", "--log-json"]);
after(() => server.stop());

test("a result has text, directions and data, and hidden data only in _meta", async () => {
  const { content, structuredContent, _meta } = await server.call("who", {});
  const { _next, ...data } = structuredContent;
  assert.equal(_next, "Greet them. Why: It is polite.");
  assert.deepEqual(
    content.map(({ text }) => text),
    ["That is you.", "Next: Greet them. Why: It is polite.", JSON.stringify(data)],
  );
  assert.equal(_meta.secret, "hush");
  assert.doesNotMatch(JSON.stringify([content, structuredContent]), /hush/);
});

test("hints reach the handler, and make nobody a user", async () => {
  const hints = {
    "openai/locale": "es-MX",
    "openai/subject": "someone",
    "openai/session": "talk-1",
    "openai/userLocation": { city: "León", latitude: "21.1" },
  };
  const expected = {
    user: null,
    user_hint: "someone",
    conversation: "talk-1",
    locale: "es-MX",
    city: "León",
    latitude: 21.1,
    _next: "Greet them. Why: It is polite.",
  };
  assert.deepEqual((await server.call("who", {}, hints)).structuredContent, expected);
  assert.match((await server.call("count", { kind: "user", key: "a" }, hints)).content[0].text, /must sign in/);

  const junk = Object.fromEntries(Object.keys(hints).map((key) => [key, [7]]));
  const { result } = (
    await post(server.url, toolCall("who", {}, junk), { "accept-language": "fr-CH, fr;q=0.9" })
  ).json();
  assert.deepEqual(Object.values(result.structuredContent).filter(Boolean), ["fr-CH", expected._next]);
});

test("each failure has its code and a message to act on, and fails its own call only", async () => {
  const cases = [
    [{ how: "other" }, -32000, /^Pick another `how`\.$/],
    [{ how: 1 }, -32602, /^Invalid arguments: `how`/],
    [{ how: "panic" }, -32603, /the cause is in its log/],
    [{ how: "leak" }, -32603, /^The server failed to run this tool\. Tell the user; the cause is in its log\.$/],
    [{ how: "nan" }, -32603, /`real` is NaN/],
    [{ how: "some nan" }, -32603, /`maybe\[1\]` is NaN/],
    [{ how: "huge" }, -32603, /`whole` is an integer past 2\^53/],
    [{ how: "hang" }, -32001, /stopped after 1 s.*may have taken effect/],
  ];
  const bystander = server.call("slow_read", { steps: 5 });
  for (const [input, code, message] of cases) {
    const { isError, content, _meta } = await server.call("misbehave", input);
    assert.deepEqual([isError, _meta["widget/errorCode"]], [true, code], input.how);
    assert.match(content[0].text, message);
  }
  assert.deepEqual((await bystander).structuredContent, { steps: 5 });
  assert.match(server.log.join("\n"), /internal-detail/);
});

test("handlers that block their threads time out, and hold up no other call", async () => {
  const blocked = Array.from({ length: 4 }, () => server.call("misbehave", { how: "block" }));
  await sleep(200);
  assert.equal(await Promise.race([server.call("who", {}).then(() => "other"), ...blocked]), "other");
  for (const { _meta } of await Promise.all(blocked)) assert.equal(_meta["widget/errorCode"], -32001);
});

const clients = transports(server.url, provingBinary, ["--call-timeout", "1"]);

for (const [transport, connectClient] of Object.entries(clients)) {
  test(`progress outlasts the time-out, and cancelling stops what may be stopped, over ${transport}`, async (t) => {
    const client = await connectClient();
    t.after(() => client.close());
    const call = (name, input, options) => client.callTool({ name, arguments: input }, options);

    const reports = [];
    const { structuredContent } = await call("slow_read", { steps: 13 }, { onprogress: (it) => reports.push(it) });
    assert.deepEqual([structuredContent, reports[1]], [{ steps: 13 }, { progress: 2, total: 13, message: "Walking" }]);

    const stepsDespiteCancelling = async (name, input) => {
      const taken = async () => (await call("steps_taken", {})).structuredContent.steps;
      const [before, abort] = [await taken(), new AbortController()];
      await assert.rejects(call(name, input, { signal: abort.signal, onprogress: () => abort.abort() }));
      await sleep(1300);
      return (await taken()) - before;
    };
    assert.ok((await stepsDespiteCancelling("slow_read", { steps: 10 })) < 8);
    assert.ok((await stepsDespiteCancelling("slow_write", { steps: 10, heed: true })) < 8);
    assert.equal(await stepsDespiteCancelling("slow_write", { steps: 6, heed: false }), 6);
  });
}

test("one client cannot cancel another's call", async () => {
  const running = post(server.url, toolCall("slow_read", { steps: 4 }), { "mcp-session-id": "mine" });
  await sleep(100);
  const cancel = JSON.stringify({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } });
  for (const headers of [{}, { "mcp-session-id": "theirs" }])
    assert.equal((await post(server.url, cancel, headers)).status, 202);
  assert.deepEqual((await running).json().result.structuredContent, { steps: 4 });
});

test("the log has a line for each call, by conversation, and no payload at any level", async (t) => {
  const logging = await proving(["--log-json", "--log", "trace"]);
  t.after(() => logging.stop());
  for (const [talk, add] of [
    ["PRIVATE-1", 1],
    ["PRIVATE-1", "PRIVATE"],
    ["PRIVATE-2", 1],
  ]) {
    await logging.call("count", { kind: "conversation", key: "PRIVATE-key", add }, { "openai/session": talk });
  }
  await post(logging.url, { method: ["PRIVATE"] }, { authorization: "Bearer PRIVATE" });
  const ended = await eventually(() => {
    const lines = logging.log.filter((line) => line.includes('"ended"')).map((line) => JSON.parse(line));
    assert.ok(lines.length === 3 && logging.log.some((line) => line.includes('"refused"')));
    return lines;
  });
  assert.deepEqual(
    ended.map(({ span, ok, code }) => [span.tool, ok, code]),
    [
      ["count", true, undefined],
      ["count", false, -32602],
      ["count", true, undefined],
    ],
  );
  const [first, second, third] = ended.map(({ span }) => span.conversation);
  assert.ok(first === second && second !== third);
  assert.doesNotMatch(logging.log.join("\n"), /PRIVATE/);
});

test("on SIGTERM running calls finish, new ones are turned away, and the exit is clean", async () => {
  const leaving = await proving();
  const running = leaving.call("slow_write", { steps: 10, heed: true });
  await eventually(async () => assert.ok((await leaving.call("steps_taken", {})).structuredContent.steps > 0));
  leaving.child.kill("SIGTERM");
  await eventually(() => assert.rejects(fetch(new URL("/health", leaving.url))));
  assert.deepEqual((await running).structuredContent, { steps: 10 });
  assert.deepEqual(await leaving.stop(), [0, null]);
});

test("it nests in an app's own router", async (t) => {
  const nested = await proving([], { env: { VARIANT: "nested" } });
  t.after(() => nested.stop());
  assert.equal((await nested.call("count", { kind: "app", key: "a", add: 2 })).structuredContent.count, 2);
  const get = async (path) => (await fetch(new URL(path, nested.url))).text();
  assert.deepEqual([await get("/"), await get("/chat/health")], ["the app's own page", "ok\n"]);
});

test("mistakes stop the server at start, with the fix", () => {
  const notSqlite = join(scratch(), "notes.txt");
  writeFileSync(notSqlite, "These are notes, and no database. ".repeat(50));
  const cases = [
    ["twins", [], /two tools are named `who`\. Rename one/],
    ["scoped", [], /`guarded` needs OAuth scopes.*--issuer.*--without-sign-in/],
    ["", ["--issuer", "http://issuer.example"], /must be an https URL/],
    ["", ["--public-url", "example.com"], /write it like https:\/\/example\.com/],
    ["", ["--database", "mysql://user:PRIVATE@localhost/db"], /a file's path or a postgres:\/\/ URL/],
    ["", ["--database", join(scratch(), "no/such/db")], /no\/such\/db: No such file.*--database/],
    ["", ["--database", notSqlite], /file is not a database/],
    ["", ["--port", new URL(server.url).port], /cannot listen.*--port/],
  ];
  for (const [VARIANT, args, message] of cases) {
    const env = { ...process.env, VARIANT, PORT: "0" };
    const { status, stderr } = spawnSync(provingBinary, args, {
      env,
      cwd: scratch(),
      encoding: "utf8",
      timeout: 10_000,
    });
    assert.ok(status > 0 && !stderr.includes("PRIVATE"), stderr);
    assert.match(stderr, message);
  }
});
