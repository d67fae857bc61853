// A host with every feature that the gallery uses: AppBridge alone, or with a stand-in for `window.openai`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "./eventually.js";
import { root } from "./servers.js";

/** A picture of one red pixel. */
export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP4z8DwHwAFAAH/VscvDQAAAABJRU5ErkJggg==";

export const BACKGROUND = { light: "#fff", dark: "#212121" };

/** Runs in the host page. It keeps the parameters of each request in `window.heard`, by name. */
function serve(bridge, pixel, background) {
  document.documentElement.style.background = background;
  const heard = (window.heard = {});
  const hear = (name, params) => (heard[name] ??= []).push(params);
  for (const name of ["message", "updatemodelcontext", "openlink", "downloadfile", "setviewstate"]) {
    bridge[`on${name}`] = async (params) => (hear(name, params), {});
  }
  bridge.onrequestdisplaymode = async ({ mode }) => {
    window.isFullscreen = mode === "fullscreen";
    if (window.isFullscreen) window.frame.style.height = "100vh";
    return { mode };
  };

  const members = {
    callTool: (name, args) => window.client.callTool({ name, arguments: args }),
    uploadFile: () => ({ fileId: "file_uploaded" }),
    selectFiles: () => [{ fileId: "file_selected", fileName: "Library.png", mimeType: "image/png" }],
    getFileDownloadUrl: () => ({ downloadUrl: `data:image/png;base64,${pixel}` }),
    // The buyer pays with `window.token`, or closes the sheet if there is none.
    async requestCheckout({ id }) {
      if (!window.token) throw new Error("Cancelled");
      const payment_data = { token: window.token, provider: "test" };
      return (await members.callTool("complete_checkout", { checkout_session_id: id, payment_data })).structuredContent;
    },
  };
  addEventListener("message", async ({ data: { member, args }, ports: [port] }) => {
    if (!member) return;
    hear(member, args[0]);
    try {
      port.postMessage({ value: await members[member]?.(...args) });
    } catch (error) {
      port.postMessage({ error: error.message });
    }
  });
}

/** Runs first in the frame. */
function offerOpenAi(globals) {
  window.openai = globals;
  const names = ["callTool", "setWidgetState", "requestModal", "requestClose", "requestCheckout"];
  for (const member of [...names, "uploadFile", "selectFiles", "getFileDownloadUrl"]) {
    window.openai[member] = (...args) =>
      new Promise((resolve, reject) => {
        const { port1, port2 } = new MessageChannel();
        port1.addEventListener("message", ({ data }) =>
          data.error ? reject(new Error(data.error)) : resolve(data.value),
        );
        port1.start();
        parent.postMessage({ member, args }, "*", [port2]);
      });
  }
}

const axe = readFileSync(join(root, "node_modules/axe-core/axe.min.js"), "utf8");

/**
 * Mounts `call`, as `open` gave it. With `openai`, the bridge has neither downloads nor saved state.
 * With `storage`, the host saves no state, and the frame may use the browser's storage.
 */
export async function inChat(browser, t, call, options = {}) {
  const { engine, openai, theme = "light", width = 760, height = 900, locale = "en-US", saved, view, device } = options;
  const { storage, beside } = options;
  const globals = { toolInput: call.input, toolOutput: call.result?.structuredContent, widgetState: saved, view };
  const widget = await browser.mount(t, {
    ...call,
    engine,
    storage,
    beside,
    device: { viewport: { width, height }, ...device },
    context: {
      theme,
      locale,
      displayMode: "inline",
      availableDisplayModes: ["inline", "fullscreen", "pip"],
      ...(!openai && !storage && { viewState: saved ?? null }),
    },
    capabilities: {
      openLinks: {},
      message: { text: {} },
      updateModelContext: { text: {} },
      ...(!openai && { downloadFile: {} }),
      ...(!openai && !storage && { viewState: { maxBytes: 65_536 } }),
    },
    prepare: `(bridge) => (${serve})(bridge, "${PIXEL}", "${BACKGROUND[theme]}")`,
    script: openai && `() => (${offerOpenAi})(${JSON.stringify(globals).replaceAll("<", "\\u003c")})`,
  });
  const heard = (name) => widget.page.evaluate((name) => window.heard[name] ?? [], name);
  const button = (name) => widget.view.getByRole("button", { name, exact: typeof name === "string" });
  return {
    ...widget,
    heard,
    button,
    click: (name) => button(name).click(),
    sees: (text) => widget.view.getByText(text).first().waitFor(),
    /** Waits until the last request of this name matches, as JSON. */
    told: (name, pattern) =>
      eventually(async () => assert.match(JSON.stringify((await heard(name)).at(-1)) ?? "", pattern)),
    /** The same widget in a new frame, with the state that this one saved. */
    async reload() {
      const saved = openai ? (await heard("setWidgetState")).at(-1) : (await heard("setviewstate")).at(-1)?.state;
      return inChat(browser, t, call, { ...options, saved });
    },
    /** What axe-core finds serious or critical, and anything that makes the page wider than its frame. */
    async faults() {
      await widget.inFrame(
        (html, [source, background]) => {
          // A frame is see-through, and axe cannot see the host's page behind it.
          html.style.background = background;
          if (!window.axe) html.append(Object.assign(document.createElement("script"), { textContent: source }));
        },
        [axe, BACKGROUND[theme]],
      );
      return widget.inFrame(async (html) => {
        const { violations } = await window.axe.run(document, { resultTypes: ["violations"], iframes: false });
        const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
        const found = grave.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)}`));
        return html.scrollWidth > html.clientWidth ? [...found, `${html.scrollWidth} px wide`] : found;
      });
    },
  };
}
