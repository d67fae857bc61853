// `cargo widget check`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { basename, join } from "node:path";
import { test } from "node:test";
import { launch } from "../support/browser.js";
import { check, cli, officialExample, run } from "../support/cli.js";
import { handWritten, SAFE, scriptedServer } from "../support/scripted-server.js";
import { connect, freePort, gallery, manifest, page, scratch } from "../support/servers.js";

const broken = (options) => ({ html: handWritten(options) });
const WRITES = { annotations: { ...SAFE, readOnlyHint: false } };
/** Our own page, whose start goes wrong in words that are like those of a blocked `eval`. */
const panicking = page("dice").replace(
  "<body>",
  `<body><script>Performance.prototype.now = () => { throw new Error("retrieval") }</script>`,
);

/** Each with all that `check` should say of it. No request leaves the browser: the policy blocks them. */
const CASES = {
  sound: [{}],
  "only-wasm": [
    { html: page("dice", "target/e2e/wasm-only"), result: { structuredContent: { sides: 6, value: 1 } } },
    "error blocked-wasm",
  ],
  "needs-eval": [broken({ before: "new Function('1')()" }), "error blocked-eval"],
  "foreign-script": [
    broken({ head: '<script src="https://cdn.example/a.js"></script>', before: "library()" }),
    "error undeclared-domain",
  ],
  "foreign-fetch": [broken({ before: "fetch('https://api.example/a').catch(() => {})" }), "error undeclared-domain"],
  "own-files": [{ html: '<script src="/assets/main.js"></script>' }, "error relative-url"],
  "never-confirms": [broken({ confirm: false }), "error no-handshake"],
  "says-nothing": [{ html: "<p>Hello</p>" }, "error no-handshake"],
  "half-hello": [broken({ hello: { protocolVersion: "2026-01-26" } }), "error incomplete-handshake"],
  throws: [broken({ show: "result.missing.field" }), "error script-error"],
  "throws-later": [
    broken({ before: "document.body.append('Loading')", show: "result.missing.field" }),
    "error script-error",
  ],
  "in-shadow": [
    broken({
      show: "(document.body.shadowRoot ?? document.body.attachShadow({ mode: 'open' })).replaceChildren(Object.assign(document.createElement('p'), { textContent: result.content[0].text }))",
    }),
  ],
  "plain-html": [{ resource: { mimeType: "text/html" } }, "error wrong-mime-type"],
  "not-there": [{ html: null }, "error missing-resource"],
  huge: [broken({ head: `<!--${"x".repeat(1 << 20)}-->` }), "warning too-large"],
  "full-height": [broken({ head: "<style>body { height: 100vh; margin: 8px }</style>" }), "error unsettled-height"],
  collapses: [broken({ height: 0 }), "error zero-height"],
  "never-draws": [
    broken({ before: "document.body.append('Loading')", show: "" }),
    "warning hidden-failure",
    "warning ignores-result",
  ],
  "old-contract": [
    { html: page("dice"), result: { structuredContent: { faces: 6 } } },
    "error wrong-data",
    "warning refused-call",
  ],
  "always-panics": [{ html: panicking, tool: WRITES }, "warning script-error", "error script-error"],
  "reads-a-resource": [
    broken({
      before: `let words; addEventListener("message", ({ data }) => data.id === 2 && document.body.append(data.result.contents[0].uri, words))`,
      show: `words = result.content[0].text; post({ id: 2, method: "resources/read", params: { uri: "ui://sound/page.html" } }); if (window.openai) document.body.append(words)`,
    }),
    "warning script-error",
  ],
  "ignores-failure": [
    broken({ show: "if (!result.isError) document.body.textContent = 'Fine'" }),
    "error blank-on-failure",
  ],
  "needs-meta": [
    broken({ show: "document.body.textContent = result.isError ? result.content[0].text : result._meta.extra" }),
    "warning script-error",
  ],
  "needs-storage": [broken({ before: "localStorage.getItem('a')" }), "warning needs-storage"],
  "asks-once": [broken({ retry: false }), "warning no-retry"],
  unmarked: [{ tool: { annotations: undefined } }, "warning missing-annotations"],
  writes: [{ tool: WRITES }],
  "shares-a-page": [{ uri: "ui://writes/page.html" }],
};

// It has a minute to wait, which it does while the other tests run.
const silent = createServer((socket) => socket.unref())
  .listen(0, "127.0.0.1")
  .unref();
await once(silent, "listening");
const unanswered = run(cli, ["check", `http://127.0.0.1:${silent.address().port}/mcp`]);

test("each broken widget gets its own cause, and no write is called", async (t) => {
  const server = await scriptedServer(
    t,
    Object.fromEntries(Object.entries(CASES).map(([name, [entry]]) => [name, entry])),
  );
  const { status, widgets, findings } = await check(server.url);
  const about = (name) => findings.filter(({ subject }) => [name, `ui://${name}/page.html`].includes(subject));
  assert.deepEqual(
    Object.keys(CASES).map((name) => [name, ...about(name).map(({ severity, code }) => `${severity} ${code}`)]),
    Object.entries(CASES).map(([name, [, ...expected]]) => [name, ...expected]),
  );
  assert.equal(status, 1);
  assert.deepEqual(widgets.at(-1), { uri: "ui://writes/page.html", tool: "shares-a-page", data: "the server" });
  assert.match(about("foreign-script")[0].fix, /resourceDomains.*https:\/\/cdn\.example"/);
  assert.match(about("foreign-fetch")[0].fix, /connectDomains.*https:\/\/api\.example"/);
  assert.deepEqual(about("reads-a-resource")[0].seenIn, ["a host that gives no context"]);
  assert.deepEqual(about("needs-meta")[0].seenIn, ["a host that drops _meta", "a host that passes on only content"]);
  assert.deepEqual(
    server.calls.filter(({ name }) => ["writes", "unmarked"].includes(name)),
    [],
  );
});

test("the whole gallery passes", async (t) => {
  const server = await gallery();
  t.after(() => server.stop());
  const { status, widgets, findings } = await check(server.url, "--deny-warnings");
  assert.deepEqual([status, findings], [0, []]);
  assert.deepEqual(
    widgets.map(({ uri }) => uri).toSorted(),
    manifest().widgets.map(({ uri }) => uri),
  );
});

test("a page is checked alone, in Firefox too, and the report is plain text in a pipe", async () => {
  const file = join(scratch(), "a page.html");
  writeFileSync(file, page("dice", "target/e2e/wasm-only"));
  const { status, stdout } = await run(cli, ["check", file, "--browser", "firefox"]);
  assert.equal(status, 1);
  assert.match(
    stdout,
    /^error\[blocked-wasm\]: ui:\/\/a page\.html\n +cause: It needs WebAssembly.*\n +fix: .*--wasm-only/,
  );
});

test("a page alone is opened with a case from the folder that is named", async () => {
  const [file, cases] = [join(scratch(), "page.html"), scratch()];
  writeFileSync(file, handWritten());
  const result = { content: [{ type: "text", text: "Saved" }] };
  writeFileSync(join(cases, "one.json"), JSON.stringify({ tool: "any", result }));
  const { widgets } = await check(file, "--cases", cases);
  assert.deepEqual(widgets, [{ uri: "ui://page.html", tool: "any", data: "a saved case" }]);
});

test("what cannot be checked exits with 2, and says why", async () => {
  const [cases, unbuilt] = [scratch(), scratch()];
  writeFileSync(join(unbuilt, "Cargo.toml"), "[workspace]");
  writeFileSync(join(cases, "bad.json"), "{");
  for (const [args, message] of [
    [["nowhere"], /there is no nowhere/],
    [[scratch()], /manifest\.json.*cargo widget build/],
    [[`http://127.0.0.1:${await freePort()}/mcp`], /cannot connect/],
    [["dist", "--cases", cases], /bad\.json.*line 1/],
    [["--manifest-path", join(unbuilt, "Cargo.toml")], new RegExp(`there is no .*${basename(unbuilt)}/dist`)],
  ]) {
    const { status, stderr } = await run(cli, ["check", ...args]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("a server that never answers is given up on", async () => {
  const { status, stderr } = await unanswered;
  assert.equal(status, 2);
  assert.match(stderr, /did not answer tools\/list in 60s/);
});

for (const name of ["basic-vanillajs", "budget-allocator", "cohort-heatmap"]) {
  test(`the official ${name} example passes, with warnings that hold under the official host too`, async (t) => {
    const url = await officialExample(t, name);
    const { status, findings } = await check(url);
    assert.deepEqual(
      [status, findings.map(({ code }) => code)],
      [0, ["missing-annotations", "hidden-failure", "no-retry"]],
    );

    const [client, browser] = await Promise.all([connect(url), launch()]);
    t.after(() => Promise.all([client.close(), browser.close()]));
    const [{ annotations, _meta }] = (await client.listTools()).tools;
    assert.equal(annotations, undefined);
    const [{ text: html }] = (await client.readResource({ uri: _meta.ui.resourceUri })).contents;
    const failed = await browser.mount(t, {
      html,
      result: { content: [{ type: "text", text: "Out of order" }], isError: true },
    });
    const unheard = await browser.mountScripted(t, { html, behave: () => true });
    await unheard.page.waitForTimeout(2000);
    assert.ok(await failed.page.evaluate(() => window.initialized));
    assert.doesNotMatch(await failed.view.locator("body").innerText(), /Out of order/);
    assert.equal((await unheard.sent("ui/initialize")).length, 1);
  });
}
