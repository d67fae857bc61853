// The preview page, as `cargo dev` serves it and as Trunk does.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, mounted } from "../support/browser.js";
import { eventually } from "../support/eventually.js";
import { connect, freePort, gallery, scratch, start } from "../support/servers.js";

const browser = await launch();
after(() => browser.close());

async function tickInPreview(t, url, serverUrl) {
  const { page, view, engine } = mounted(await browser.newPage(t, url));
  const call = async (tool) => {
    await page.getByRole("button", { name: tool }).click();
    await page.getByRole("button", { name: "Call", exact: true }).click();
  };
  await call("create_tasks");
  const [list] = (await page.locator("pre").textContent()).match(/[0-9a-f]{32}/);
  await call("show_tasks");
  await view.getByRole("checkbox", { name: "Example" }).click();
  assert.equal(await engine(), "wasm");

  const client = await connect(serverUrl);
  await eventually(async () => {
    const { structuredContent } = await client.callTool({ name: "show_tasks", arguments: { list } });
    assert.equal(structuredContent.tasks[0].done, true);
  });
  await client.close();

  await page.getByLabel("Allow WebAssembly").uncheck();
  await eventually(async () => assert.equal(await engine(), "js"));
  await view.getByRole("checkbox").waitFor();
}

test("cargo dev serves a page on which to call a tool and use its widget", async (t) => {
  const args = ["dev", "--port", "0", "--preview-port", "0", "--out", "target/e2e/dev"];
  const dev = await start("cargo", args, /^ +Preview (\S+)/, {
    env: { ...process.env, WIDGET_DATABASE: join(scratch(), "db") },
  });
  const [, serverUrl] = dev.log.join("\n").match(/^ +Server (\S+)/m);
  try {
    await tickInPreview(t, dev.match[1], serverUrl);
  } finally {
    await dev.stop();
  }
  await eventually(() => assert.rejects(fetch(serverUrl)));
});

test("trunk serve builds the same page from index.html", async (t) => {
  const port = await freePort();
  const server = await gallery();
  const trunk = await start("sh", ["-c", `exec trunk serve --offline --port ${port} >&2`], /server listening at/);
  try {
    await eventually(
      async () => assert.match(await (await fetch(`http://127.0.0.1:${port}/`)).text(), /\.wasm/),
      600_000,
    );
    await tickInPreview(t, `http://127.0.0.1:${port}/?server=${server.url}`, server.url);
  } finally {
    await Promise.all([trunk.stop(), server.stop()]);
  }
});
