// Lists, transactions, parents, jobs and the way from format 1, on both databases.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { DATABASES } from "../support/databases.js";
import { eventually } from "../support/eventually.js";
import { proving } from "../support/servers.js";

const item = (name, stock) => JSON.stringify({ name, stock, tags: ["old"], parts: [] });
const FORMAT_1 = `
  CREATE TABLE widget_format (version BIGINT PRIMARY KEY);
  INSERT INTO widget_format VALUES (1);
  CREATE TABLE widget_objects (scope TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, version BIGINT NOT NULL,
    value TEXT NOT NULL, expires_at BIGINT, PRIMARY KEY (scope, kind, key));
  CREATE INDEX widget_objects_expiry ON widget_objects (expires_at) WHERE expires_at IS NOT NULL;
  INSERT INTO widget_objects VALUES ('["conversation",null,"old"]', 'item', '"a"', 1, '${item("a", 1)}', NULL),
    ('["conversation",null,"old"]', 'item', '"b"', 1, '${item("b", 2)}', NULL);`;

for (const [name, open] of Object.entries(DATABASES)) {
  describe(name, () => {
    let database, a, b;
    before(async () => {
      database = await open();
      database.sql(FORMAT_1);
      [a, b] = await Promise.all([proving([], database.options), proving([], database.options)]);
    });
    after(() => Promise.all([a.stop(), b.stop()]).then(database.stop));

    function shelf(talk, server = a) {
      async function call(tool, input) {
        const { structuredContent, content } = await server.call(tool, input, { "openai/session": talk });
        return structuredContent ?? Promise.reject(new Error(content[0].text));
      }
      const list = (input) => call("list_items", { size: 100, count: true, ...input });
      return { call, list, names: async (input) => (await list(input)).items.map((it) => it.name) };
    }

    test("objects of format 1 are listed and filtered", async () => {
      assert.deepEqual(await shelf("old").names({ tags: ["old"] }), ["b", "a"]);
    });

    test("a list has its declared order, filters and counts, and only its owner's objects", async () => {
      const { call, list, names } = shelf("order");
      const stock = { ab: 2, B: 2, a: 2, 茶: 2, "": 2, ten: 10, owed: -3, none: 0 };
      const tags = (name) => [...name].filter((letter) => "ne".includes(letter));
      await call("add_items", {
        items: Object.entries(stock).map(([name, stock]) => ({ name, stock, tags: tags(name) })),
      });
      assert.deepEqual(await names(), ["ten", "", "a", "ab", "B", "茶", "none", "owed"]);
      assert.deepEqual(
        [await names({ tags: ["e"] }), await names({ tags: ["e", "n"] })],
        [
          ["ten", "none", "owed"],
          ["ten", "none"],
        ],
      );

      await call("edit_item", { name: "owed", stock: 50 });
      await call("edit_item", { name: "ten" });
      assert.deepEqual(await names({ tags: ["e"] }), ["owed", "none"]);
      assert.deepEqual([(await list()).count, (await list({ tags: ["n"] })).count], [7, 1]);
      assert.equal((await shelf("another").list()).count, 0);
      await assert.rejects(list({ cursor: "' OR 1=1" }), /cursor is not one/);
    });

    test("pages give each object once", async () => {
      const { call, list } = shelf("pages");
      await call("add_items", { items: [], more: 1234 });
      for (const [tags, count] of [
        [[], 1234],
        [["tag 3"], 124],
      ]) {
        const seen = [];
        let cursor;
        do {
          const page = await list({ tags, cursor, size: 62 });
          seen.push(...page.items.map((it) => it.stock));
          cursor = page.next;
        } while (cursor);
        assert.deepEqual([new Set(seen).size, seen], [count, seen.toSorted((x, y) => y - x)]);
      }
    });

    test("transactions on two instances lose nothing, and one that fails writes nothing", async () => {
      const [first, second] = [shelf("moves"), shelf("moves", b)];
      await first.call("add_items", {
        items: [
          { name: "x", stock: 500 },
          { name: "y", stock: 500 },
        ],
      });
      const move = (_, index) =>
        (index % 2 ? first : second).call("move_stock", index % 3 ? { from: "x", to: "y" } : { from: "y", to: "x" });
      await Promise.all(Array.from({ length: 150 }, move));
      await assert.rejects(first.call("move_stock", { from: "x", to: "nowhere" }), /No such item/);
      assert.deepEqual(
        (await first.list()).items.map((it) => it.stock),
        [550, 450],
      );
    });

    test("an old instance keeps the fields that it does not know, each in its place", async () => {
      const { call, list } = shelf("deploy");
      const parts = [{ id: 1, colour: "red" }, { id: 2 }];
      await call("add_items", { items: [{ name: "n", colour: "blue", parts }] });
      await call("edit_item", { name: "n", stock: 4 });
      assert.deepEqual((await list()).items, [
        { name: "n", stock: 4, tags: [], colour: "blue", parts: parts.toReversed() },
      ]);
    });

    test("what is within an object keeps it alive, and goes with it", async () => {
      const put = async (name) => (await shelf("boxes").call("use_box", { name: "box", item: { name } })).items.length;
      const sizes = [];
      for (const [name, wait] of [
        ["a", 1200],
        ["b", 1200],
        ["c", 2200],
        ["d", 0],
      ]) {
        sizes.push(await put(name));
        await sleep(wait);
      }
      assert.deepEqual(sizes, [1, 2, 3, 1]);
      assert.equal((await shelf("boxes").call("use_box", { name: "box" })).count, 0);
    });

    test("writes go on while 100,000 rows expire", async (t) => {
      database.sql(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
        INSERT INTO widget_objects (scope, kind, key, version, value, expires_at)
        SELECT 'in gone', 'k', CAST(i AS TEXT), 1, '0', i FROM n`);
      const sweeper = await proving([], database.options);
      t.after(() => sweeper.stop());
      const left = new Set();
      await eventually(async () => {
        const { count } = await shelf("sweep", sweeper).call("use_box", { name: "none" });
        left.add(count);
        assert.equal(count, 0);
      }, 120_000);
      assert.ok(left.size > 10, `only ${left.size} writes got in`);
    });

    test("a job is followed and cancelled from another instance", async () => {
      const [starter, other] = [shelf("jobs"), shelf("jobs", b)];
      const start = async (seconds) => (await starter.call("bake", { seconds })).job;
      const [short, long, raw] = [await start(2), await start(600), await start(0)];
      const reaches = (job, wanted) =>
        eventually(async () => assert.partialDeepStrictEqual(await other.call("get_job", { job }), wanted));
      await reaches(long, { status: "running", total: 600, message: "Baking" });
      await other.call("cancel_job", { job: long });
      await reaches(short, { status: "done", result: { seconds: 2 } });
      await reaches(raw, { status: "failed", message: "It is raw." });
      await sleep(1200);
      const stopped = await other.call("get_job", { job: long });
      await sleep(1200);
      assert.deepEqual([stopped.status, await other.call("get_job", { job: long })], ["cancelled", stopped]);
    });
  });
}
