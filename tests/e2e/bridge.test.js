// Every method of the bridge, against the official AppBridge and the official schema.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { ENGINES, launch } from "../support/browser.js";
import { eventually } from "../support/eventually.js";
import { page, root } from "../support/servers.js";

const browser = await launch();
after(() => browser.close());

const schema = JSON.parse(
  readFileSync(join(root, "node_modules/@modelcontextprotocol/ext-apps/dist/src/generated/schema.json")),
);
const ajv = new Ajv({ strict: false, validateFormats: false });
const validators = new Map(
  Object.values(schema.$defs).flatMap((definition) => {
    const method = definition.properties?.method?.const;
    return method ? [[method, ajv.compile(definition)]] : [];
  }),
);

/** These pass between a host and its own sandbox proxy, and never reach a view. */
const NOT_FOR_VIEWS = ["ui/notifications/sandbox-proxy-ready", "ui/notifications/sandbox-resource-ready"];

const capabilities = {
  serverResources: {},
  openLinks: {},
  downloadFile: {},
  logging: {},
  message: { text: {}, image: {} },
  updateModelContext: { text: {} },
  sampling: { tools: {} },
  viewState: { maxBytes: 1000 },
};

/** AppBridge calls a handler only with parameters that its own schemas accept. */
function prepare(bridge) {
  window.handled = {};
  const on = (name, answer = () => ({})) => {
    bridge[`on${name}`] = async (params, context) => {
      (window.handled[name] ??= []).push(params);
      return answer(params, context);
    };
  };
  ["message", "updatemodelcontext", "openlink", "downloadfile", "loggingmessage"].forEach((name) => on(name));
  ["setviewstate", "requestteardown", "ping"].forEach((name) => on(name));
  on("requestdisplaymode", ({ mode }) => ({ mode }));
  on("readresource", ({ uri }) => ({ contents: [{ uri, mimeType: "text/plain", text: "A note" }] }));
  on("listresourcetemplates", () => ({ resourceTemplates: [{ name: "notes", uriTemplate: "note://{id}" }] }));
  on("listprompts", () => ({ prompts: [{ name: "greet" }] }));
  on("listresources", ({ cursor }) =>
    cursor
      ? { resources: [{ name: "second", uri: "note://2" }] }
      : { resources: [{ name: "first", uri: "note://1" }], nextCursor: "2" },
  );
  on("createsamplingmessage", ({ tools, messages }) => {
    const toolUse = [{ type: "tool_use", id: "u1", name: "highlight", input: { row: 3 } }];
    const content = tools && messages.length === 1 ? toolUse : { type: "text", text: "Done" };
    return { role: "assistant", model: "m", content };
  });
  on("calltool", async ({ arguments: input, _meta }, { mcpReq }) => {
    if (window.hang)
      return new Promise((resolve) => mcpReq.signal.addEventListener("abort", () => resolve((window.aborted = true))));
    await mcpReq.notify({
      method: "notifications/progress",
      params: { progressToken: _meta.progressToken, progress: 0.5 },
    });
    return { content: [], structuredContent: input };
  });
  const { transport } = bridge;
  const send = transport.send.bind(transport);
  window.told = [];
  transport.send = (message) => (window.told.push(message.method), send(message));
}

for (const engine of ENGINES) {
  describe(`on ${engine}`, () => {
    const covered = new Set();

    /** A test whose every message must validate, and whose methods count as covered if it passes. */
    const bridgeTest = (name, body, options) =>
      test(name, async (t) => {
        const context = { availableDisplayModes: ["inline", "fullscreen"], ...options?.context };
        const html = page("bridge", "target/e2e/probe");
        const widget = await browser.mount(t, { engine, html, capabilities, prepare, ...options, context });
        await widget.shows("connected", "true");
        const host = (script) => widget.page.evaluate(script);
        const handled = (name) => widget.page.evaluate((name) => window.handled[name], name);
        const does = async (action, outcome = "Ok(())") => (await widget.press(action), widget.shows(action, outcome));
        await body({ ...widget, host, handled, does });

        for (const { jsonrpc, id: _, ...message } of await host(() => window.sent)) {
          assert.equal(jsonrpc, "2.0");
          const validate = validators.get(message.method);
          assert.ok(validate?.(message) ?? true, `${message.method}: ${ajv.errorsText(validate?.errors)}`);
          covered.add(message.method);
        }
        (await host(() => window.told)).forEach((method) => covered.add(method));
      });

    bridgeTest("the handshake declares the widget, and its size follows", async ({ host, sent, engine: ran }) => {
      assert.equal(await ran(), engine);
      assert.deepEqual(await host(() => [window.bridge.getAppVersion(), window.bridge.getAppCapabilities()]), [
        { name: "bridge", version: "0.1.0" },
        { availableDisplayModes: ["inline", "fullscreen"], tools: { listChanged: true } },
      ]);
      await eventually(async () => assert.ok((await sent("ui/notifications/size-changed")).at(-1).params.height > 300));
    });

    bridgeTest("input streams in, and the result follows", async ({ host, shows }) => {
      await host(() => window.bridge.sendToolInputPartial({ arguments: { id: 1 } }));
      await shows("draft", "Some(ReadNote { id: 1 })");
      await shows("input", "Pending");
      await host(() => window.bridge.sendToolInput({ arguments: { id: 12 } }));
      await shows("input", "Ready(ReadNote { id: 12 })");
      await host(() =>
        window.bridge.sendToolResult({ content: [], structuredContent: { text: "a" }, _meta: { extra: "b" } }),
      );
      await shows("result", 'Ready(Note { text: "a" })');
      await shows("hidden", 'Some(Extra { extra: "b" })');
    });

    bridgeTest("the call is cancelled", async ({ host, shows }) => {
      await host(() => window.bridge.sendToolCancelled({ reason: "stop" }));
      await shows("result", 'Cancelled(Some("stop"))');
    });

    bridgeTest("the context and the server's lists change", async ({ host, shows, inFrame }) => {
      await host(async () => {
        const styles = { variables: { "--font-sans": "Fancy" }, css: { fonts: "body { letter-spacing: 3px }" } };
        window.bridge.setHostContext({ theme: "dark", styles });
        await Promise.all(["Tool", "Resource", "Prompt"].map((list) => window.bridge[`send${list}ListChanged`]()));
      });
      await shows("theme", "Dark");
      await shows("fonts", /sans: Some\("Fancy"\)/);
      assert.equal(await inFrame(() => getComputedStyle(document.body).letterSpacing), "3px");
      for (const list of ["tools", "resources", "prompts"]) await shows(`${list}-changed`, "1");
    });

    bridgeTest("a tool call reports progress, and one that times out is cancelled", async ({ does, shows, host }) => {
      await does("call", 'Ok((None, Note { text: "é 🎲" }))');
      await shows("progress", "Some(0.5)");
      await host(() => (window.hang = true));
      await does("call-briefly", "Err(TimedOut)");
      await eventually(async () => assert.ok(await host(() => window.aborted)));
    });

    bridgeTest("lists are read to their last page", async ({ does, host }) => {
      await does("resources", /^Ok.*"first".*"second"/);
      await does("templates", /^Ok.*"note:\/\/\{id\}"/);
      await does("prompts", /^Ok.*"greet"/);
      await does("read", /^Ok.*text: Some\("A note"\)/);
      await does("tools", 'Err(Unsupported("tools/list"))');
      await host(() =>
        window.bridge.setRequestHandler("tools/list", () => ({
          tools: [{ name: "t", inputSchema: { type: "object" } }],
        })),
      );
      await does("tools", /^Ok.*name: "t".*input_schema: \{"type":"object"\}/);
    });

    bridgeTest("messages, context, links, logs and ping arrive", async ({ does, handled }) => {
      for (const action of ["message", "message-image", "context", "link", "ping"]) await does(action);
      await does("log", "()");
      const image = { type: "image", data: "AAAA", mimeType: "image/png" };
      const link = { type: "resource_link", uri: "https://example.com/a.pdf", name: "a.pdf" };
      assert.deepEqual(await handled("message"), [
        { role: "user", content: [{ type: "text", text: "Hello" }] },
        { role: "user", content: [image, link] },
      ]);
      assert.deepEqual(await handled("updatemodelcontext"), [
        { content: [{ type: "text", text: "Hi" }, image], structuredContent: { text: "é 🎲" } },
      ]);
      assert.deepEqual(await handled("openlink"), [{ url: "https://example.com/" }]);
      await eventually(async () =>
        assert.deepEqual(await handled("loggingmessage"), [{ level: "warning", data: { text: "é 🎲" } }]),
      );
    });

    bridgeTest("downloads carry text, bytes and links", async ({ does, handled }) => {
      for (const kind of ["text", "bytes", "link"]) await does(`download-${kind}`);
      const [text, bytes, link] = (await handled("downloadfile")).map(
        ({ contents: [first] }) => first.resource ?? first,
      );
      assert.deepEqual(text, { uri: "file:///a%20b%2F%C3%A9.csv", mimeType: "text/csv", text: "é,🎲" });
      assert.deepEqual([...Buffer.from(bytes.blob, "base64")], [0, 200, 255]);
      assert.equal(link.type, "resource_link");
    });

    bridgeTest("the display mode is granted", async ({ does, shows }) => {
      await does("fullscreen", "Ok(Fullscreen)");
      await shows("mode", "Fullscreen");
    });

    bridgeTest("sampling works, with tools too", async ({ does, handled }) => {
      await does("sample", 'Ok("Done")');
      await does("sample-tools", 'Ok("Done")');
      const [plain, , last] = await handled("createsamplingmessage");
      assert.deepEqual([plain.maxTokens, plain.systemPrompt, plain.temperature], [10, "Be brief.", 0.5]);
      assert.deepEqual(last.tools[0].inputSchema.required, ["row"]);
      assert.deepEqual(last.messages[2].content, [
        { type: "tool_result", toolUseId: "u1", content: [{ type: "text", text: '{"text":"3"}' }] },
      ]);
    });

    const saved = (text) => ({ widgetStateFormat: 1, values: { note: { version: 1, value: { text } } } });
    bridgeTest(
      "state is restored and saved",
      async ({ does, shows, handled }) => {
        await shows("state", 'Note { text: "old" }');
        await does("save", "()");
        await eventually(async () => assert.deepEqual(await handled("setviewstate"), [{ state: saved("oldx") }]));
      },
      { context: { viewState: saved("old") } },
    );

    bridgeTest("the view serves its own tool, and drops a cancelled call", async ({ host }) => {
      const [{ name, inputSchema, outputSchema }] = (await host(() => window.bridge.listTools({}))).tools;
      assert.deepEqual([name, inputSchema.required, outputSchema.required], ["highlight", ["row"], ["text"]]);
      const result = await host(() => window.bridge.callTool({ name: "highlight", arguments: { row: 2 } }));
      assert.deepEqual(result.structuredContent, { text: "row 2" });
      await assert.rejects(
        host(() => window.bridge.callTool({ name: "highlight", arguments: { row: 0 } }, { timeout: 100 })),
        /timed out/,
      );
      assert.deepEqual(await host(() => window.bridge.request({ method: "ping" })), {});
    });

    bridgeTest(
      "the view's tool is offered to WebMCP too",
      async ({ inFrame }) => {
        assert.deepEqual(await inFrame(() => window.registered.execute({ row: 5 })), { text: "row 5" });
        await assert.rejects(
          inFrame(() => window.registered.execute({})),
          /missing field `row`/,
        );
      },
      { script: () => (document.modelContext = { registerTool: (tool) => (window.registered = tool) }) },
    );

    bridgeTest("teardown flushes before it answers", async ({ does, host, handled, shows }) => {
      await does("close");
      await eventually(async () => assert.equal((await handled("requestteardown")).length, 1));
      const flushed = await host(() =>
        window.bridge.teardownResource({}).then(() => window.handled.updatemodelcontext),
      );
      assert.deepEqual(flushed, [{ content: [{ type: "text", text: "Closed." }] }]);
      await shows("connected", "false");
      await does("ping", "Err(Closed)");
    });

    bridgeTest("a frame that is hidden knows it", async ({ host, shows }) => {
      await shows("visible", "true");
      await host(() => (window.frame.style.marginTop = "5000px"));
      await shows("visible", "false");
    });

    test("the tests above cover every method of the official schema", () => {
      assert.ok(validators.size >= 18, `the schema has only ${validators.size} methods`);
      const missing = [...validators.keys()].filter((method) => !covered.has(method));
      assert.deepEqual(missing.toSorted(), NOT_FOR_VIEWS);
    });
  });
}

test("the handshake ends while the engine starts, and what the host asks meanwhile reaches the view", async (t) => {
  const widget = await browser.mount(t, {
    html: page("bridge", "target/e2e/probe"),
    result: { content: [], structuredContent: { text: "Hi" } },
    script: () => {
      const { instantiate } = WebAssembly;
      const asked = new Promise((go) =>
        addEventListener("message", ({ data }) => data.method === "tools/list" && go()),
      );
      WebAssembly.instantiate = (...all) => asked.then(() => instantiate(...all));
    },
  });
  await widget.page.waitForFunction(() => window.initialized);
  // Only the part of the view that the result draws serves this.
  await widget.page.evaluate(() =>
    window.frame.contentWindow.postMessage({ jsonrpc: "2.0", id: "d", method: "probe/drawn", params: { a: 1 } }, "*"),
  );
  const { tools } = await widget.page.evaluate(() => window.bridge.listTools({}));
  const drawn = await widget.page.evaluate(() => window.sent.find(({ id }) => id === "d"));
  assert.deepEqual(drawn.result, { a: 1 });
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["highlight"],
  );
  assert.equal((await widget.sent("ui/notifications/initialized")).length, 1);
});
