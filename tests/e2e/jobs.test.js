// Long work, under the stock AppBridge, which passes on no progress and lets no call wait past 60 s.
import { after, test } from "node:test";
import { launch } from "../support/browser.js";
import { page, proving } from "../support/servers.js";

const [browser, server] = await Promise.all([launch(), proving()]);
after(() => Promise.all([browser.close(), server.stop()]));

/** `JOB_SECONDS=180` makes it the three-minute job. */
const seconds = Number(process.env.JOB_SECONDS ?? 10);

test("a job shows its progress and its result across reloads, and can be cancelled", async (t) => {
  const html = page("job", "target/e2e/probe");
  // The proving server registers no pages, so its results lack the id under which a widget saves its state.
  const result = { ...(await server.call("bake", { seconds })), _meta: { "widget/instanceId": crypto.randomUUID() } };
  const { view, shows, press, reloadFrame } = await browser.mount(t, {
    html,
    server: server.url,
    result,
    engine: "js",
    storage: true,
  });
  await shows("job", /^Running [1-9]/);
  await reloadFrame();
  await view.getByText(`Some(Loaf { seconds: ${seconds} })`).waitFor({ timeout: (seconds + 20) * 1000 });

  await press("Start");
  await shows("job", /^Running/);
  await reloadFrame();
  await shows("job", /^Running [1-9]/);
  await press("Cancel");
  await shows("job", /^Cancelled/);
});
