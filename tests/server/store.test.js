// The store, on SQLite and on a real PostgreSQL, with two instances.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { copyFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { DATABASES } from "../support/databases.js";
import { eventually } from "../support/eventually.js";
import { gallery, post, proving, scratch, toolCall } from "../support/servers.js";

const count = async (server, input, meta) => {
  const { structuredContent, content } = await server.call("count", { kind: "app", ...input }, meta);
  return structuredContent?.count ?? content[0].text;
};

for (const [name, open] of Object.entries(DATABASES)) {
  describe(name, () => {
    let database, a, b;
    const instance = () => proving([], database.options);
    before(async () => {
      database = await open();
      // At once, so that both try to create the tables.
      [a, b] = await Promise.all([instance(), instance()]);
    });
    after(() => Promise.all([a.stop(), b.stop()]).then(database.stop));

    test("two instances take 1,000 concurrent updates to one object, and lose none", async () => {
      const seen = await Promise.all(
        Array.from({ length: 1000 }, (_, i) => count(i % 2 ? a : b, { key: "busy", add: 1 })),
      );
      assert.deepEqual(
        seen.toSorted((x, y) => x - y),
        Array.from({ length: 1000 }, (_, i) => i + 1),
      );
      assert.equal(await count(a, { key: "busy" }), 1000);
    });

    test("after kill -9 under load, every acknowledged write is there", async () => {
      const doomed = await instance();
      const acknowledged = Array(16).fill(0);
      const write = async (_, writer) => {
        for (let round = 0; round < 2000; round++) {
          const answer = await post(
            doomed.url,
            toolCall("count", { kind: "app", key: `writer ${writer}`, add: 1 }),
          ).catch(() => null);
          if (!answer) return;
          acknowledged[writer] = answer.json().result.structuredContent.count;
          if (acknowledged[writer] === 40) doomed.child.kill("SIGKILL");
        }
      };
      await Promise.all(acknowledged.map(write));
      assert.deepEqual(await doomed.stop(), [null, "SIGKILL"]);

      const heir = await instance();
      const stored = await Promise.all(acknowledged.map((_, writer) => count(heir, { key: `writer ${writer}` })));
      await heir.stop();
      // The one write that each had in flight may have landed too.
      stored.forEach((found, writer) =>
        assert.ok([0, 1].includes(found - acknowledged[writer]), `${stored} for ${acknowledged}`),
      );
    });

    test("with the database away, calls fail clearly, and recover when it returns", async () => {
      const health = async () => (await fetch(new URL("/health", a.url))).status;
      for (const [key, goAway] of Object.entries(database.outages)) {
        assert.equal(await count(a, { key, add: 1 }), 1);
        const comeBack = await goAway();
        try {
          const answers = await Promise.all(
            Array.from({ length: 100 }, (_, i) => count(a, { key, add: 1, linger_ms: i })),
          );
          assert.deepEqual(new Set(answers), new Set(["The database is unavailable. Try again soon."]));
          assert.equal(await health(), key === "locked" ? 200 : 503);
          assert.equal((await a.call("who", {})).isError, false);
        } finally {
          await comeBack();
        }
        assert.deepEqual([await count(a, { key, add: 1 }), await count(b, { key }), await health()], [2, 2, 200]);
      }
    });

    test("a failed update writes nothing", async () => {
      await count(a, { key: "few", add: 2 });
      assert.deepEqual([await count(a, { key: "few", add: -3 }), await count(b, { key: "few" })], ["Too few.", 2]);
    });

    test("conversations are apart, and a host that names none gets no shared one", async () => {
      const add = (server, talk) =>
        count(server, { kind: "conversation", key: "k", add: 1 }, talk && { "openai/session": talk });
      assert.deepEqual([await add(a, "one"), await add(b, "one"), await add(a, "two")], [1, 2, 1]);
      assert.match(await add(a), /identifies the conversation/);
    });

    test("keys are text, whatever they hold", async () => {
      for (const key of ["'); DROP TABLE widget_objects; --", "a\0b", "a", "A", "%", "任务🎲", ""]) {
        assert.deepEqual([await count(a, { key, add: 1 }), await count(b, { key })], [1, 1], key);
      }
      assert.match(await count(a, { key: "x".repeat(5000), add: 1 }), /at most 512 bytes/);
    });

    test("an object expires", async () => {
      assert.equal(await count(a, { kind: "brief", key: "k", add: 5 }), 5);
      await sleep(1100);
      assert.deepEqual(
        [await count(b, { kind: "brief", key: "k" }), await count(b, { kind: "brief", key: "k", add: 1 })],
        [0, 1],
      );
    });

    test("an older object migrates, and one that is newer or cannot migrate is left whole", async () => {
      await count(a, { key: "v", add: 3 });
      assert.equal(await count(b, { kind: "hundredths", key: "v", add: 1 }), 301);
      assert.match(await count(a, { key: "v", add: 1 }), /newer version/);
      assert.equal(await count(b, { kind: "hundredths", key: "v" }), 301);

      await count(a, { key: "vast", add: 2e9 });
      assert.match(await count(b, { kind: "hundredths", key: "vast", add: 1 }), /failed to run/);
      assert.equal(await count(a, { key: "vast" }), 2e9);
    });

    test("a write with an idempotency key happens once, on whichever instances it is retried", async () => {
      const [input, meta] = [{ key: "once", add: 1, linger_ms: 200 }, { idempotencyKey: randomUUID() }];
      assert.deepEqual(await Promise.all([a, b, a, b].map((server) => count(server, input, meta))), [1, 1, 1, 1]);
      const reordered = toolCall("count", { linger_ms: 200, add: 1, key: "once", kind: "app" });
      const byHeader = await post(b.url, reordered, { "idempotency-key": meta.idempotencyKey });
      assert.equal(byHeader.json().result.structuredContent.count, 1);
      assert.match(await count(a, { ...input, add: 2 }, meta), /used with other arguments/);
      assert.match(await count(a, input, { idempotencyKey: "1" }), /at least 16/);
      assert.equal(await count(a, { key: "once" }), 1);
    });

    test("anonymous callers in two conversations do not share a key", async () => {
      const meta = (talk) => ({ idempotencyKey: "the same key for both", "openai/session": talk });
      const add = (talk) => count(a, { key: "talks", add: 1 }, meta(talk));
      assert.deepEqual([await add("one"), await add("two"), await add("one")], [1, 2, 1]);
    });

    test("a keyed write that the database could not take is run by its retry", async () => {
      const [input, meta] = [{ key: "again", add: 1, delay_ms: 500 }, { idempotencyKey: randomUUID() }];
      const first = count(a, input, meta);
      await sleep(250);
      const comeBack = await Object.values(database.outages)[0]();
      try {
        assert.match(await first, /Try again soon/);
      } finally {
        await comeBack();
      }
      assert.equal(await count(b, input, meta), 1);
    });

    test("a refused write may be retried with its key, and one cut off by a crash is not repeated", async () => {
      const [refused, cutOff] = [{ idempotencyKey: randomUUID() }, { idempotencyKey: randomUUID() }];
      assert.equal(await count(a, { key: "retry", add: -1 }, refused), "Too few.");
      await count(a, { key: "retry", add: 3 });
      assert.equal(await count(b, { key: "retry", add: -1 }, refused), 2);

      const [doomed, input] = [await instance(), { key: "crash", add: 1, linger_ms: 30_000 }];
      const lost = assert.rejects(count(doomed, input, cutOff));
      await eventually(async () => assert.equal(await count(a, { key: "crash" }), 1));
      doomed.child.kill("SIGKILL");
      await Promise.all([lost, doomed.stop()]);
      assert.match(await count(b, input, cutOff), /may have taken effect\. It was not run again/);
      assert.equal(await count(a, { key: "crash" }), 1);
    });
  });
}

function copyOfFixture() {
  const file = join(scratch(), "a földer? 100%.sqlite");
  copyFileSync(join(import.meta.dirname, "fixtures/format-1.sqlite"), file);
  return file;
}

test("a database of format 1 opens whole", async (t) => {
  const file = copyOfFixture();
  const [tasks, counters] = await Promise.all([gallery(["--database", file]), proving(["--database", file])]);
  t.after(() => Promise.all([tasks.stop(), counters.stop()]));
  const list = "1b5fef4015858c4426ff32bc52bcc7ab";
  assert.deepEqual((await tasks.call("show_tasks", { list })).structuredContent.tasks, [
    { id: 1, title: "Milk 🥛", category: "Shop", done: true },
    { id: 2, title: "写信", category: "Home", done: false },
  ]);
  assert.equal(await count(counters, { key: "k" }), 7);
  assert.equal(await count(counters, { kind: "conversation", key: "k" }, { "openai/session": "talk" }), 3);
});

test("a database of a later format is refused", async () => {
  const file = copyOfFixture();
  const later = new DatabaseSync(file);
  later.exec("INSERT INTO widget_format VALUES (99)");
  later.close();
  await assert.rejects(proving(["--database", file]), /it has format 99, and this release reads formats up to 2/);
});

test("a new database file is private", async () => {
  const file = join(scratch(), "db");
  await (await proving(["--database", file])).stop();
  assert.equal(statSync(file).mode & 0o777, 0o600);
});
