// Wasm, its translation to JavaScript, and native code agree.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { ENGINES, launch } from "../support/browser.js";
import { page, target } from "../support/servers.js";

const browser = await launch();
after(() => browser.close());

function* seeded(count, state = 2027n) {
  while (count--) yield (state = BigInt.asIntN(64, state * 6364136223846793005n + 1442695040888963407n));
}

// The last rounds one way to f32, and another if it goes through f64 first.
const edges = [0n, -1n, 2n ** 31n, 2n ** 32n, 2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 60n + 2n ** 36n + 1n];
const wide = [...edges, ...edges.map((it) => BigInt.asIntN(64, -it)), ...seeded(200)];
const values = {
  wide: wide.map(String),
  safe: [Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER, 2 ** 32 + 1, -7],
  floats: [
    ...[0.1, 0.5, 1.5, 2.5, 255.9, 2 ** 31, 2 ** 32, 2 ** 63, 2 ** 64, 1e300, 5e-324].flatMap((it) => [it, -it]),
    ...seeded(200, 1n).map((bits, i) => Number(bits) / 2 ** (i % 70)),
  ],
  texts: ["straße", "任务清单", "مهمة", "कार्य", "Ἀθῆναι", "👩‍👩‍👧🎲", "\ufeffstarts with a BOM"],
};

for (const engine of ENGINES) {
  const mount = (t, structuredContent) =>
    browser.mount(t, { engine, html: page("engines", "target/e2e/probe"), result: { content: [], structuredContent } });

  test(`${engine} computes what native code does`, async (t) => {
    const native = execFileSync(join(target, "debug/engines"), [JSON.stringify(values)], { encoding: "utf8" });
    const widget = await mount(t, values);
    const shown = (id) => widget.view.locator(id, { hasText: /\d/ }).textContent();
    assert.deepEqual((await shown("#report")).split("\n"), native.split("\n"));
    assert.deepEqual(
      (await shown("#negated")).trim().split(" "),
      wide.map((it) => String(BigInt.asIntN(64, -it))),
    );
    assert.equal(await widget.engine(), engine);
  });

  test(`${engine} refuses an integer that JSON may have rounded`, async (t) => {
    const widget = await mount(t, { ...values, safe: [1, 2 ** 53] });
    assert.match(await widget.alert(), /`safe\[1\]`.*expected i64/);
  });
}
