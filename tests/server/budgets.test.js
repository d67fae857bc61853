// Each page's byte budget. They are about 3% over what the pages weigh, and never over 450,000.
import assert from "node:assert/strict";
import { test } from "node:test";
import { manifest, page } from "../support/servers.js";

const BUDGETS = {
  booking: 340_000,
  dice: 189_000,
  explorer: 450_000,
  images: 357_000,
  kanban: 360_000,
  listings: 380_000,
  "restaurant-album": 261_000,
  "restaurant-carousel": 295_000,
  "restaurant-list": 307_000,
  "restaurant-map": 389_000,
  "restaurant-video": 320_000,
  shop: 416_000,
  tasks: 189_000,
};

for (const { name } of manifest().widgets) {
  test(`${name} is within its budget`, () =>
    assert.ok(page(name).length <= BUDGETS[name], `${page(name).length} bytes`));
}

test("tasks with wasm only is within its budget", () => {
  const { length } = page("tasks", "target/e2e/wasm-only");
  assert.ok(length <= 91_000, `${length} bytes`);
});
