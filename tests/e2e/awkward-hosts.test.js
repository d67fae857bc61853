// Habits of real hosts, each reproduced by a scripted host. docs/hosts.md has the same numbers.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { ENGINES, launch } from "../support/browser.js";
import { eventually } from "../support/eventually.js";
import { gallery, manifest, page } from "../support/servers.js";

const browser = await launch();
const server = await gallery();
after(() => Promise.all([browser.close(), server.stop()]));

const probe = page("bridge", "target/e2e/probe");
const text = (text) => [{ type: "text", text }];
const note = { content: text("A note."), structuredContent: { text: "a" } };
const READY = 'Ready(Note { text: "a" })';
const list = (count, done = false) => {
  const tasks = Array.from({ length: count }, (_, id) => ({ id, title: `Task ${id}`, category: "All", done }));
  return { content: [], structuredContent: { list: "x", tasks } };
};

/** Gives the frame a `window.openai`, and a `setGlobals` for the test to change it with. */
function withOpenAi() {
  window.setGlobals = (globals) => {
    Object.assign((window.openai ??= {}), globals);
    dispatchEvent(new CustomEvent("openai:set_globals", { detail: { globals } }));
  };
}

for (const engine of ENGINES) {
  describe(`on ${engine}`, () => {
    const mount = (t, options) => browser.mountScripted(t, { engine, html: probe, ...options });

    test("1. allows no fetch, eval or worker, and perhaps no wasm", async (t) => {
      const script = () => {
        window.fetch = window.Worker = window.XMLHttpRequest = URL.createObjectURL = undefined;
        delete Uint8Array.fromBase64;
      };
      const widget = await mount(t, { result: note, script });
      await widget.shows("result", READY);
      assert.equal(await widget.engine(), engine);
    });

    test("2. hides the frame until the handshake, and is slow to answer", async (t) => {
      const behave = (message, host) => {
        if (message.method === "ui/notifications/initialized") host.frame.style.display = "block";
        if (message.method === "tools/call") return host.reply(message, host.data.result);
        if (message.method !== "ui/initialize") return false;
        const { appInfo, appCapabilities, protocolVersion } = message.params;
        host.frame.style.display = "none";
        if (appInfo.name && appInfo.version && appCapabilities && protocolVersion)
          window.letIn = () => host.welcome(message);
        return true;
      };
      const widget = await mount(t, { result: note, behave });
      await widget.view.locator("button", { hasText: /^call$/ }).dispatchEvent("click");
      await widget.page.waitForTimeout(800);
      assert.deepEqual(await widget.sent("tools/call"), []);
      await widget.page.evaluate(() => window.letIn());
      await widget.shows("call", /^Ok/);
      await widget.view.locator("#result", { hasText: READY }).waitFor({ state: "visible" });
    });

    test("2. refuses the handshake", async (t) => {
      const behave = (message, host) => message.method === "ui/initialize" && host.fail(message, -32602, "Bad app");
      const widget = await mount(t, { behave });
      assert.match(await widget.alert(), /could not connect.*Bad app/);
      assert.deepEqual(await widget.sent("ui/notifications/initialized"), []);
    });

    test("3. loses the first handshakes", async (t) => {
      const behave = (message, host) => message.method === "ui/initialize" && (host.lost = (host.lost ?? 0) + 1) <= 2;
      const widget = await mount(t, { result: note, behave });
      await widget.shows("result", READY);
      assert.equal((await widget.sent("ui/notifications/initialized")).length, 1);
    });

    test("4. sends input as text and the result before the engine has started", async (t) => {
      const behave = (message, host) =>
        message.method === "ui/notifications/initialized" ||
        (message.method === "ui/initialize" &&
          host.welcome(message) &&
          host.notify("tool-input", { arguments: '{"id":3}' }) &&
          host.notify("tool-result", host.data.result));
      // The engine is held back until the result has come.
      const script = () => {
        const came = new Promise((resolve) =>
          addEventListener("message", ({ data }) => data.params?.content && setTimeout(resolve)),
        );
        const { read } = ReadableStreamDefaultReader.prototype;
        ReadableStreamDefaultReader.prototype.read = function () {
          return came.then(() => read.call(this));
        };
      };
      const widget = await mount(t, { result: note, behave, script });
      await widget.shows("input", "Ready(ReadNote { id: 3 })");
      await widget.shows("result", READY);
    });

    test("4. sends no input, or input that does not fit", async (t) => {
      for (const input of [undefined, "{not json", { id: "three" }]) {
        const widget = await mount(t, { input, result: note });
        await widget.shows("result", READY);
        assert.equal(await widget.view.getByRole("alert").count(), 0);
      }
    });

    test("5. wraps the parent and its events in proxies, while another frame chatters", async (t) => {
      const script = () => {
        const real = window.parent;
        const postMessage = (message, target) => {
          if (JSON.stringify(structuredClone(message)) !== JSON.stringify(message)) throw new Error("not plain JSON");
          real.postMessage(JSON.parse(JSON.stringify(message)), target);
        };
        const parent = (window.parent = new Proxy(
          {},
          { get: (_, key) => (key === "postMessage" ? postMessage : undefined) },
        ));
        const { addEventListener } = window;
        window.addEventListener = (type, listener, options) => {
          const get = (event, key) => (key === "source" && event.source === real ? parent : event[key]);
          addEventListener(
            type,
            type === "message" ? (event) => listener(new Proxy(event, { get })) : listener,
            options,
          );
        };
      };
      const widget = await mount(t, { result: note, script });
      await widget.shows("result", READY);
      await widget.inFrame(async () => {
        const params = { content: [], structuredContent: { text: "forged" } };
        const heard = new Promise((resolve) => addEventListener("message", () => resolve()));
        window.postMessage({ jsonrpc: "2.0", method: "ui/notifications/tool-result", params }, "*");
        await heard;
      });
      await widget.page.evaluate(() => {
        for (const junk of ["text", null, 7, { jsonrpc: "1.0" }]) window.frame.contentWindow.postMessage(junk, "*");
        window.host.notify("host-context-changed", { theme: "dark" });
      });
      await widget.shows("theme", "Dark");
      await widget.shows("result", READY);
    });

    test("6. gives input and result only in window.openai, and then again by the bridge", async (t) => {
      const script = () => (window.openai = { toolInput: { id: 3 }, toolOutput: { text: "a" } });
      const widget = await mount(t, { script });
      await widget.shows("input", "Ready(ReadNote { id: 3 })");
      await widget.shows("result", READY);
      await widget.page.evaluate((note) => window.host.notify("tool-result", { ...note, _meta: { extra: "b" } }), note);
      await widget.shows("hidden", /"b"/);
      await widget.shows("results", "1");
    });

    test("7. adds window.openai late, with toolOutput null at first", async (t) => {
      const widget = await mount(t, { script: withOpenAi });
      await widget.shows("connected", "true");
      await widget.shows("can-select", "false");
      await widget.inFrame(() => window.setGlobals({ toolOutput: null, theme: "dark", selectFiles: () => [] }));
      await widget.shows("can-select", "true");
      await widget.shows("result", "Pending");
      await widget.inFrame(() => window.setGlobals({ toolOutput: { text: "a" } }));
      await widget.shows("result", READY);
      await widget.shows("theme", "Dark");
    });

    test("8. passes on only content and isError", async (t) => {
      const { content } = await server.call("render_dice_widget", { sides: 6, value: 5 });
      const mirrored = await mount(t, { html: page("dice"), result: { content, isError: false } });
      await mirrored.view.getByText("5", { exact: true }).waitFor();
      assert.deepEqual(await mirrored.sent("tools/call"), []);

      const behave = (message, host) => message.method === "tools/call" && host.reply(message, host.data.note);
      const readAgain = await mount(t, { input: { id: 3 }, result: { content: text("A note.") }, behave, note });
      await readAgain.shows("result", READY);
      assert.deepEqual(
        (await readAgain.sent("tools/call")).map(({ params }) => params.name),
        ["read_note"],
      );

      const html = page("engines", "target/e2e/probe");
      const write = await mount(t, { html, input: {}, result: { content: text("Computed.") } });
      assert.match(await write.alert(), /came without its data/);
      assert.deepEqual(await write.sent("tools/call"), []);
    });

    test("9. drops, replaces or nests the result's _meta", async (t) => {
      const widget = await mount(t, { result: { ...note, _meta: { "host/own": 1 } }, script: withOpenAi });
      await widget.shows("result", READY);
      await widget.shows("hidden", "None");
      await widget.inFrame(() => window.setGlobals({ toolResponseMetadata: { extra: "flat" } }));
      await widget.shows("hidden", /"flat"/);
      await widget.inFrame(() =>
        window.setGlobals({ toolResponseMetadata: { mcp_tool_result: { _meta: { extra: "nested" } } } }),
      );
      await widget.shows("hidden", /"nested"/);
    });

    test("3 and 10. never answers, or never sends the result, and then does", async (t) => {
      const behave = (message, host) =>
        message.method === "ui/initialize" && Boolean((window.letIn = () => host.welcome(message)));
      const widget = await mount(t, { result: note, behave });
      assert.match(await widget.alert(), /could not connect.*did not answer/);
      assert.match(await widget.view.getByRole("status").filter({ hasText: "Still" }).textContent(), /Still waiting/);
      await widget.page.evaluate(() => window.letIn());
      await widget.shows("result", READY);
      assert.equal(await widget.view.locator(".widget-notice").count(), 0);
    });

    test("14. applies each reported height", async (t) => {
      const widget = await mount(t, { html: page("tasks"), result: list(2) });
      const settledHeight = async () => {
        let reports;
        for (
          let before = -1;
          before !== reports?.length;
          reports = await widget.sent("ui/notifications/size-changed")
        ) {
          before = reports?.length ?? -1;
          assert.ok(before < 20, "the reports do not stop");
          await widget.page.waitForTimeout(500);
        }
        return reports.at(-1).params.height;
      };
      const show = async (count) => {
        await widget.page.evaluate((result) => window.host.notify("tool-result", result), list(count));
        await widget.view.getByText(`0 of ${count} done`).waitFor();
        return settledHeight();
      };
      const addStyle = (css) =>
        widget.inFrame(
          (html, css) => html.append(Object.assign(document.createElement("style"), { textContent: css })),
          css,
        );

      await addStyle("html, body { height: 100% } html { scrollbar-width: none }");
      const [short, tall, shortAgain] = [await show(3), await show(9), await show(3)];
      assert.ok(short > 100 && tall > short + 100, `${short}, ${tall}`);
      assert.equal(shortAgain, short);
      for (let count = 4; count < 9; count++)
        assert.equal(await show(count), short + ((tall - short) / 6) * (count - 3));
      await show(3);
      await addStyle("main { min-height: 100vh; margin: 20px }");
      assert.ok((await settledHeight()) <= short + 4 * 40);
    });

    test("15. grants another display mode, or none, and sends little context", async (t) => {
      const behave = (message, host) =>
        message.method === "ui/initialize"
          ? host.reply(message, {})
          : message.method === "ui/request-display-mode" && host.reply(message, host.data.granted);
      for (const granted of [{ mode: "inline" }, {}]) {
        const widget = await mount(t, { behave, granted });
        await widget.press("fullscreen");
        await widget.shows("fullscreen", "Ok(Inline)");
        await widget.page.evaluate(() =>
          [{ theme: "dark" }, { displayMode: "pip" }].map((it) => window.host.notify("host-context-changed", it)),
        );
        await widget.shows("mode", "Pip");
        await widget.shows("theme", "Dark");
      }
    });

    test("16. advertises nothing, and refuses in three ways", async (t) => {
      const behave = (message, host) =>
        (message.method === "ui/message" && host.reply(message, { isError: true })) ||
        (message.method === "tools/call" && (host.called ? true : (host.called = host.reply(message, host.data.note))));
      const widget = await mount(t, { behave, note });
      const outcomes = {
        call: /^Ok/,
        message: /^Err\(Refused/,
        context: 'Err(Unsupported("ui/update-model-context"))',
        "call-briefly": "Err(TimedOut)",
      };
      for (const [action, outcome] of Object.entries(outcomes)) {
        await widget.press(action);
        await widget.shows(action, outcome);
      }
    });

    test("17. grants only scripts, so storage throws and forms do not submit", async (t) => {
      const script = () =>
        addEventListener("DOMContentLoaded", () => {
          const form = document.createElement("form");
          form.innerHTML = "<input aria-label=Field><button>Send</button>";
          form.onsubmit = (event) => (window.submits = [...(window.submits ?? []), event.submitter?.textContent]);
          document.querySelector("#widget").append(form);
        });
      const widget = await mount(t, { script });
      await assert.rejects(
        widget.inFrame(() => localStorage.length),
        /Security|insecure|sandbox/i,
      );
      await widget.press("save");
      await widget.shows("state", 'Note { text: "x" }');
      await widget.view.getByRole("button", { name: "Send" }).click();
      await widget.view.getByLabel("Field").press("Enter");
      await eventually(async () => assert.deepEqual(await widget.inFrame(() => window.submits), ["Send", "Send"]));
    });

    test("18. reloads the frame without warning, and replays the result", async (t) => {
      const behave = (message, host) => {
        if (message.method === "ui/initialize")
          return host.welcome(message, { viewState: { maxBytes: 999 } }, { viewState: host.state });
        if (message.method === "ui/set-view-state")
          return host.reply(message, {}) && (host.state = message.params.state);
        if (message.params?.name === "set_task_done") {
          host.data.truth = host.data.ticked;
          return host.reply(message, { content: [], structuredContent: { id: 0, done: true } });
        }
        return message.method === "tools/call" && host.reply(message, host.data.truth);
      };

      const saving = await mount(t, { behave, result: note });
      await saving.press("save");
      await eventually(async () => assert.equal((await saving.sent("ui/set-view-state")).length, 1));
      await saving.reloadFrame();
      await saving.shows("state", 'Note { text: "x" }');
      await saving.shows("result", READY);
      assert.equal((await saving.sent("ui/set-view-state")).length, 1);

      const tasks = await mount(t, {
        html: page("tasks"),
        behave,
        result: list(1),
        truth: list(1),
        ticked: list(1, true),
      });
      const writes = async () =>
        (await tasks.sent("tools/call")).filter(({ params }) => params.name === "set_task_done");
      await tasks.view.getByRole("checkbox").click();
      await eventually(async () => assert.equal((await writes()).length, 1));
      await tasks.reloadFrame();
      await tasks.view.getByText("1 of 1 done").waitFor();
      assert.equal((await writes()).length, 1);
    });

    test("19. edits the page as a string, and decodes it as Latin-1", async (t) => {
      const latin1 = Buffer.from(probe, "utf8").toString("latin1");
      const html = "PAGE".replace("PAGE", latin1).replaceAll(/<head\b[^>]*>/gi, (head) => `${head}<!-- the host's -->`);
      assert.equal(html.replace("<!-- the host's -->", ""), probe);
      const widget = await mount(t, { html, result: { content: [], structuredContent: { text: "$& 🎲" } } });
      await widget.shows("result", 'Ready(Note { text: "$& 🎲" })');
    });
  });
}

describe("the server", () => {
  test("10. for hosts that choke on resource links, sends only text", async () => {
    const { content } = await server.call("render_dice_widget", { sides: 6, value: 5 });
    assert.deepEqual(
      content.map(({ type }) => type),
      ["text", "text"],
    );
  });

  test("11. for hosts that refuse tools that are not listed or not marked, lists and marks them", async (t) => {
    const { tools } = await server.client.listTools();
    const allowed = tools.filter(
      ({ _meta }) => _meta.ui.visibility.includes("app") && _meta["openai/widgetAccessible"],
    );
    const behave = (message, host) =>
      message.method === "tools/call" &&
      host.data.allowed.includes(message.params.name) &&
      host.reply(message, host.data.rolled);
    const roll = (value) => ({ content: [], structuredContent: { sides: 6, value } });
    for (const engine of ENGINES) {
      const options = {
        engine,
        html: page("dice"),
        behave,
        allowed: allowed.map(({ name }) => name),
        result: roll(1),
        rolled: roll(2),
      };
      const { view } = await browser.mountScripted(t, options);
      await view.getByRole("button").click();
      await view.getByText("2", { exact: true }).waitFor();
    }
    const [write] = manifest("target/e2e/probe").widgets[0].tools.slice(-1);
    assert.deepEqual(write._meta, {
      ui: { visibility: ["app"] },
      "openai/widgetAccessible": true,
      "openai/visibility": "private",
    });
  });

  test("12. for hosts that cache URIs, answers an old one, with a page that takes added fields", async (t) => {
    const uri = "ui://dice/0123456789abcdef.html";
    const [contents] = (await server.client.readResource({ uri })).contents;
    assert.equal(contents.uri, uri);
    for (const engine of ENGINES) {
      const result = { content: [], structuredContent: { sides: 6, value: 5, addedLater: [1] } };
      const { view } = await browser.mountScripted(t, { engine, html: contents.text, result });
      await view.getByText("5", { exact: true }).waitFor();
    }
  });

  test("13. for hosts that read only one CSP key, puts both on the resource, and no domain", async () => {
    const [{ _meta }] = (await server.client.readResource({ uri: "ui://dice/0.html" })).contents;
    assert.ok(_meta.ui.csp && _meta["openai/widgetCSP"] && !("domain" in _meta.ui));
    const declared = manifest("target/e2e/probe").widgets[0]._meta;
    assert.deepEqual(declared.ui.csp.connectDomains, ["https://api.example.com"]);
    assert.deepEqual(declared["openai/widgetCSP"].connect_domains, ["https://api.example.com"]);
  });
});
