// Each page's byte budget. They are about 3% over what the pages weigh, and never over 450,000.
import assert from "node:assert/strict";
import { test } from "node:test";
import { manifest, page } from "../support/servers.js";

const BUDGETS = {
  booking: 360_000,
  dice: 226_000,
  explorer: 450_000,
  images: 351_000,
  kanban: 382_000,
  listings: 374_000,
  "restaurant-album": 244_000,
  "restaurant-carousel": 292_000,
  "restaurant-list": 299_000,
  "restaurant-map": 386_000,
  "restaurant-video": 312_000,
  shop: 440_000,
  tasks: 208_000,
};

for (const { name } of manifest().widgets) {
  test(`${name} is within its budget`, () =>
    assert.ok(page(name).length <= BUDGETS[name], `${page(name).length} bytes`));
}

test("tasks with wasm only is within its budget", () => {
  const { length } = page("tasks", "target/e2e/wasm-only");
  assert.ok(length <= 102_000, `${length} bytes`);
});
