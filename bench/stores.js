// One client's wait for the gallery's tools: over HTTP and stdio, on SQLite and PostgreSQL.
import { gallery, galleryBinary, transports } from "../tests/support/servers.js";
import { databases } from "./databases.js";
import { tasks } from "./peers/pages.js";
import { median, table } from "./report.js";

const SIZES = [20, 5000, 50_000];
const rows = [];
for await (const [name, url] of databases()) {
  const server = await gallery(["--rate-limit", "1000000", "--storage-limit", "10000"], {
    env: { WIDGET_DATABASE: url },
  });
  const ways = transports(server.url, galleryBinary, [], url);
  for (const way of ["HTTP, 2025-11-25", "stdio"]) {
    const client = await ways[way]();
    const time = async (count, name, input) => {
      const times = [];
      for (let index = 0; index < count; index++) {
        const started = performance.now();
        const { isError, content } = await client.callTool({ name, arguments: input(index) });
        if (isError) throw new Error(content[0].text);
        times.push(performance.now() - started);
      }
      return median(times).toFixed(1);
    };
    const row = [`${name}, ${way.split(",")[0]}`, await time(200, "roll_dice", () => ({ sides: 1000 }))];
    for (const size of SIZES) {
      const { list } = (await client.callTool({ name: "create_tasks", arguments: { tasks: tasks(size) } }))
        .structuredContent;
      const count = size > 5000 ? 3 : 21;
      const read = await time(count, "show_tasks", () => ({ list }));
      row.push(
        `${read} / ${await time(count, "set_task_done", (index) => ({ list, id: (index % 20) + 1, done: true }))}`,
      );
    }
    rows.push(row);
    await client.close();
  }
  await server.stop();
}
table(["Milliseconds", "No store", ...SIZES.map((size) => `Read / write ${size.toLocaleString("en")} tasks`)], rows);
