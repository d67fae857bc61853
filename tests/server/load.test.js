// Too much input, too little room, and clients that stall or leave.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { globSync, readFileSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../support/eventually.js";
import { postgres } from "../support/postgres.js";
import { gallery, listen, post, proving, provingBinary, scratch, serve, toolCall } from "../support/servers.js";

async function started(t, starting) {
  const server = await starting;
  t.after(() => server.stop());
  return server;
}

/** The proving server, after a shell command such as a `ulimit`. */
const limited = (setup) => ["sh", ["-c", `${setup}; exec "$0" --port 0`, provingBinary]];
const health = async ({ url }) => (await fetch(new URL("/health", url))).status;
const tasks = (count, title = "x") => Array.from({ length: count }, () => ({ title, category: "c" }));

test("a flood of small values is refused in under 200 MB", async (t) => {
  const server = await started(t, gallery());
  const create = async (count) =>
    (await post(server.url, toolCall("create_tasks", { tasks: Array(count).fill({}) }))).text;
  assert.match(await create(1_300_000), /at most 250000 values/);
  assert.match(await create(120_000), /Invalid arguments: `tasks/);
  const peak = readFileSync(`/proc/${server.child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1] / 1024;
  assert.ok(peak < 200, `${peak} MB`);
});

test("one caller stores no more than the limit, and its keys take little", async (t) => {
  const folder = scratch();
  const server = await started(t, gallery(["--database", join(folder, "db")]));
  const input = { tasks: tasks(1000, "x".repeat(3900)) };
  const create = async (idempotencyKey, meta) =>
    (await post(server.url, toolCall("create_tasks", input, { idempotencyKey, ...meta }))).json().result;
  const key = randomUUID();
  const { list } = (await create(key)).structuredContent;
  assert.match((await create(key)).content[0].text, new RegExp(`succeeded already.*${list}`));
  let last;
  for (let call = 0; call < 12; call++) last = await create(randomUUID());
  assert.match(last.content[0].text, /32 MB a day.*--storage-limit/);
  const stored = globSync(`${folder}/*`).reduce((sum, file) => sum + statSync(file).size, 0);
  assert.ok(stored < 45e6, `${stored} bytes`);
  assert.equal((await create(randomUUID(), { "openai/session": "another" })).isError, false);
});

test("a tick among 5,000 tasks is a small write with a small answer", async (t) => {
  const file = join(scratch(), "db");
  const server = await started(t, gallery(["--database", file]));
  const { list } = (await server.call("create_tasks", { tasks: tasks(5000) })).structuredContent;
  const tick = (id) => post(server.url, toolCall("set_task_done", { list, id, done: true }));
  await tick(1);
  const before = statSync(`${file}-wal`).size;
  assert.ok((await tick(2)).text.length < 500);
  assert.ok(statSync(`${file}-wal`).size - before < 40_000);
});

test("SQLite's log shrinks again after a large transaction", async (t) => {
  const file = join(scratch(), "db");
  const server = await started(t, proving(["--database", file, "--storage-limit", "100"]));
  const more = (count) => server.call("add_items", { items: [], more: count }, { "openai/session": "t" });
  await more(20_000);
  assert.ok(statSync(`${file}-wal`).size > 8e6);
  await more(1);
  assert.ok(statSync(`${file}-wal`).size <= 8e6);
});

test("PostgreSQL finds one object by its key, and never by reading an owner's whole list", async (t) => {
  const database = await started(t, postgres());
  const server = await proving([], { env: { WIDGET_DATABASE: database.url } });
  const items = Array.from({ length: 100 }, (_, index) => ({ name: `item ${index}`, tags: ["tag"] }));
  // The second round reads each object, and replaces its entries in the indexes.
  for (const _ of [1, 2]) await server.call("add_items", { items }, { "openai/session": "t" });
  await server.stop();
  const scanned = "SELECT indexrelname FROM pg_stat_user_indexes WHERE idx_scan > 0";
  await eventually(() => assert.match(`${database.sql(scanned)}`, /widget_objects_pkey/));
  assert.doesNotMatch(`${database.sql(scanned)}`, /_order/);
});

test("a client that stops reading is dropped", async (t) => {
  const server = await started(t, proving(["--call-timeout", "3"]));
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, ...toolCall("draw", { bytes: 8e6 }) });
  const socket = connect(new URL(server.url).port, "127.0.0.1").pause();
  t.after(() => socket.destroy());
  const sockets = () => globSync(`/proc/${server.child.pid}/fd/*`).length;
  const before = sockets();
  const head = "Host: localhost\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream";
  socket.write(`POST /mcp HTTP/1.1\r\n${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  await eventually(() => assert.ok(sockets() > before));
  await eventually(() => assert.ok(sockets() <= before));
});

test("running out of descriptors is logged, and passes", async (t) => {
  const server = await started(t, listen(...limited("ulimit -n 48")));
  const sockets = Array.from({ length: 60 }, () => connect(new URL(server.url).port, "127.0.0.1"));
  try {
    await eventually(() => assert.match(server.log.join("\n"), /cannot accept connections.*Too many open files/), 5000);
  } finally {
    sockets.forEach((socket) => socket.destroy());
  }
  assert.equal(await health(server), 200);
});

test("on SIGTERM over stdio, a write of 7 s is answered", async () => {
  const child = spawn(provingBinary, ["--stdio", "--log", "off"], { cwd: scratch() });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "t", version: "1" } };
  send({ id: 0, method: "initialize", params });
  await once(child.stdout, "readable");
  send({ method: "notifications/initialized" });
  send({ id: 1, ...toolCall("count", { kind: "app", key: "k", add: 1, linger_ms: 7000 }) });
  await sleep(500);
  child.kill("SIGTERM");
  assert.match(await text(child.stdout), /"id":1.*"count":1/);
});

test("a full disk is named, and fails the health check", async (t) => {
  const server = await started(t, serve(...limited("trap '' XFSZ; ulimit -f 2000")));
  const add = async () =>
    (await server.call("add_items", { items: [], more: 20 }, { "openai/session": "t" })).content[0].text;
  // Writes are small, so that the one that fails leaves no room.
  let answer = "";
  for (let writes = 0; writes < 1000 && !answer.includes("Nothing was saved"); writes++) answer = await add();
  assert.match(answer, /Nothing was saved: the database is full/);
  await eventually(async () => assert.equal(await health(server), 503));
});

test("a read-only SQLite file is named at the start", async () => {
  const cwd = scratch();
  await (await proving([], { cwd, env: { WIDGET_DATABASE: "db" } })).stop();
  // Permissions do not stop root. A later write version in the header makes the file read-only for all.
  const file = await open(join(cwd, "db"), "r+");
  await file.write(Buffer.of(3), 0, 1, 18);
  await file.close();
  await assert.rejects(
    proving([], { cwd, env: { WIDGET_DATABASE: "db" } }).then((it) => it.stop()),
    /readonly database/,
  );
});

test("PostgreSQL must be writable and, away from loopback, prove its name", async (t) => {
  const database = await started(t, postgres());
  const start = (url) => proving([], { env: { WIDGET_DATABASE: url } });
  // This reaches the same server, by a name that is not known to be this machine's.
  const remote = database.url.replace("127.0.0.1", "0.0.0.0");
  await assert.rejects(
    start(remote).then((it) => it.stop()),
    /TLS.*sslmode/,
  );

  const server = await started(t, start(`${remote}?sslmode=disable`));
  const setReadOnly = (value) =>
    database.sql(`ALTER SYSTEM SET default_transaction_read_only = ${value}; SELECT pg_reload_conf()`);
  setReadOnly("on");
  const add = async () => (await server.call("count", { kind: "app", key: "k", add: 1 })).content[0].text;
  await eventually(async () => assert.match(await add(), /full or read-only/));
  assert.equal(await health(server), 503);
  setReadOnly("off");
  await eventually(async () => assert.equal(await health(server), 200));
});
