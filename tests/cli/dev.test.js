// The preview page for this workspace's gallery, as `cargo dev` serves it and as Trunk does.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch } from "../support/browser.js";
import { previewPage } from "../support/cli.js";
import { eventually } from "../support/eventually.js";
import { connect, freePort, gallery, scratch, start } from "../support/servers.js";

const [browser, server] = await Promise.all([launch(), gallery()]);
after(() => Promise.all([browser.close(), server.stop()]));

const visit = async (t, url) => previewPage(await browser.newPage(t, url, { viewport: { width: 1440, height: 1000 } }));

async function tickInPreview({ page, view, button, call, choose, engine }, serverUrl) {
  await button("create_tasks").click();
  await button("Add to tasks").click();
  await page.getByLabel("title").last().fill("Second");
  await button("Remove tasks 1").click();
  await button("Call").click();
  const [list] = (await page.locator(".words").textContent()).match(/[0-9a-f]{32}/);
  await call("show_tasks");
  await view.getByRole("checkbox", { name: "Second" }).click();
  assert.equal(await engine(), "js");

  const client = await connect(serverUrl);
  await eventually(async () => {
    const { structuredContent } = await client.callTool({ name: "show_tasks", arguments: { list } });
    assert.deepEqual(
      structuredContent.tasks.map(({ done }) => done),
      [true],
    );
  });
  await client.close();

  await choose("Engine", "Wasm allowed");
  await eventually(async () => assert.equal(await engine(), "wasm"));
  await view.getByRole("checkbox", { checked: true }).waitFor();
}

test("cargo dev serves the page beside the gallery, and stops both", async (t) => {
  const args = ["dev", "--port", "0", "--preview-port", "0", "--out", "target/e2e/dev"];
  const dev = await start("cargo", args, /^ +Preview (\S+)/, {
    env: { ...process.env, WIDGET_DATABASE: join(scratch(), "db") },
  });
  const [, serverUrl] = dev.log.join("\n").match(/^ +Server (\S+)/m);
  try {
    await tickInPreview(await visit(t, dev.match[1]), serverUrl);
  } finally {
    await dev.stop();
  }
  await eventually(() => assert.rejects(fetch(serverUrl)));
});

test("trunk serve builds the same page from index.html", async (t) => {
  const port = await freePort();
  const trunk = await start("sh", ["-c", `exec trunk serve --offline --port ${port} >&2`], /server listening at/);
  t.after(() => trunk.stop());
  await eventually(
    async () => assert.match(await (await fetch(`http://127.0.0.1:${port}/`)).text(), /\.wasm/),
    600_000,
  );
  await tickInPreview(await visit(t, `http://127.0.0.1:${port}/?server=${server.url}`), server.url);
});
