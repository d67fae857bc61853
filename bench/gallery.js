// Each of the gallery's widgets, from its page to its content, on both engines.
import { ENGINES, launch } from "../tests/support/browser.js";
import { gallery } from "../tests/support/servers.js";
import { SHOWCASE, showcase } from "../tests/support/showcase.js";
import { launchForSlowdown, mountTimed } from "./clock.js";
import { count, median, rounds, table } from "./report.js";

const [browser, slowed, server] = await Promise.all([launch(), launchForSlowdown(), gallery()]);
const rows = [];
try {
  for (const [name, { shows }] of Object.entries(SHOWCASE)) {
    const call = await showcase(server, name);
    const read = `() => document.getElementById("widget")?.textContent.includes(${JSON.stringify(shows)}) && {}`;
    const row = [name, count(call.html.length)];
    for (const slowdown of [undefined, 4]) {
      for (const engine of ENGINES) {
        const times = [];
        for (let round = 0; round < (slowdown ? 1 : rounds(3)); round++) {
          const widget = await mountTimed(slowdown ? slowed : browser, { ...call, engine, read, slowdown });
          times.push((await widget.when("() => true")) - widget.loadedAt);
          await widget.close();
        }
        row.push(`${count(Math.round(median(times)))} ms`);
      }
    }
    rows.push(row);
  }
} finally {
  await Promise.all([browser.close(), slowed.close(), server.stop()]);
}
table(["Widget", "Bytes", "On wasm", "Wasm forbidden", "4x slower, on wasm", "4x slower, forbidden"], rows);
