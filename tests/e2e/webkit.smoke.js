// The tasks app in WebKit, on both engines. It needs a display: run it under xvfb-run.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { after, test } from "node:test";
import { ENGINES, mountOptions, serveHostPage } from "../support/browser.js";
import { eventually } from "../support/eventually.js";
import { freePort, gallery, open } from "../support/servers.js";

const [server, hostPage, port] = await Promise.all([gallery(), serveHostPage(), freePort()]);
const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });

/** Playwright drives only its own build of WebKit, so this speaks WebDriver. */
async function webDriver(path, body, method = "POST") {
  const response = await fetch(`http://127.0.0.1:${port}/session${path}`, { method, body: JSON.stringify(body) });
  const { value } = await response.json();
  assert.ok(response.ok, JSON.stringify(value));
  return value;
}

let session;
after(async () => {
  if (session) await webDriver(`/${session}`, undefined, "DELETE");
  driver.kill();
  await Promise.all([server.stop(), hostPage.close()]);
});

for (const engine of ENGINES) {
  test(`a tick reaches the server from WebKit, on ${engine}`, async () => {
    session ??= (await eventually(() => webDriver("", { capabilities: {} }))).sessionId;
    const run = (script, ...args) => webDriver(`/${session}/execute/sync`, { script, args });
    const tasks = Array.from({ length: 3000 }, (_, i) => ({ title: `任务 ${i}`, category: "Shop" }));
    const { list } = (await server.call("create_tasks", { tasks })).structuredContent;

    await webDriver(`/${session}/url`, { url: hostPage.url });
    await run(
      "return window.mount(arguments[0])",
      mountOptions({ engine, ...(await open(server, "show_tasks", { list })) }),
    );
    await eventually(async () => assert.ok(await run("return window.frame.offsetHeight > 3000")));
    await webDriver(`/${session}/frame`, { id: 0 });
    const shown = await run(
      "return [document.documentElement.dataset.engine, document.querySelector('label').textContent]",
    );
    assert.deepEqual(shown, [engine, "任务 0"]);

    await run("document.querySelector('label').click()");
    await eventually(async () =>
      assert.ok((await server.call("show_tasks", { list })).structuredContent.tasks[0].done),
    );
  });
}
