// A real browser on the host page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { chromium, firefox } from "playwright-core";
import { eventually } from "./eventually.js";

/** The specification's default policy, and the same with WebAssembly allowed. */
export const policy = (engine) =>
  `default-src 'none'; script-src 'self' 'unsafe-inline'${engine === "wasm" ? " 'wasm-unsafe-eval'" : ""}; ` +
  `style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'`;

export const ENGINES = ["wasm", "js"];

/** What a host splices into a page: the policy under which `engine` runs, and a script of its own. */
export const head = (engine, script) =>
  `<meta http-equiv="Content-Security-Policy" content="${policy(engine)}">` +
  (script ? `<script>(${script})()</script>` : "");

export const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

/** Serves the host page, and passes `/mcp/<port>` on to the loopback server at that port. */
export async function serveHostPage() {
  const entryPoints = [join(import.meta.dirname, "host-page.js")];
  const [script] = buildSync({ entryPoints, bundle: true, minify: true, write: false }).outputFiles;
  const server = createServer((incoming, response) => {
    const port = incoming.url.match(/^\/mcp\/(\d+)$/)?.[1];
    if (port) {
      const { origin: _, ...headers } = incoming.headers;
      const options = { host: "127.0.0.1", port, path: "/mcp", method: incoming.method, headers };
      const onward = request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
      incoming.pipe(onward).on("error", () => response.destroy());
      response.on("close", () => onward.destroy());
    } else if (incoming.url === "/host.js") {
      response.setHeader("content-type", "text/javascript; charset=utf-8").end(script.contents);
    } else {
      response.setHeader("content-type", "text/html; charset=utf-8");
      response.end('<!DOCTYPE html><body style="margin:0"><script src="/host.js"></script>');
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close().closeAllConnections() };
}

/** The argument of the host page's `mount`. */
export function mountOptions({ engine = "wasm", server, script, prepare, ...options }) {
  const proxied = server && `/mcp/${new URL(server).port}`;
  return { head: head(engine, script), server: proxied, prepare: prepare?.toString(), ...options };
}

/** Chromium's headless shell is the same engine without the browser's own interface, and costs a third as much. */
const BROWSERS = {
  "headless-shell": ({ args = [], ...options }) =>
    chromium.launch({
      executablePath: which("chromium-headless-shell"),
      args: ["--site-per-process", ...args],
      ...options,
    }),
  chromium: (options) => chromium.launch({ executablePath: which("chromium"), ...options }),
  firefox: (options) => firefox.launch({ channel: "moz-firefox", executablePath: which("firefox-esr"), ...options }),
};

/** Launches the browser that $E2E_BROWSER names. */
export async function launch(options = {}) {
  const hostPage = await serveHostPage();
  const browser = await BROWSERS[process.env.E2E_BROWSER ?? "headless-shell"](options);

  /** A fresh browser context on the host page, closed when `test` ends. */
  async function newPage(test, url = hostPage.url, device = {}) {
    const context = await browser.newContext({ viewport: { width: 640, height: 480 }, ...device });
    test?.after(() => context.close());
    const page = await context.newPage();
    page.setDefaultTimeout(Number(process.env.E2E_TIMEOUT ?? 30_000));
    await page.goto(url);
    return page;
  }

  return {
    newPage,
    version: browser.version(),
    /**
     * Mounts a page under AppBridge. `script` runs first in the frame, and `prepare` on the bridge.
     * `beside` is a widget whose browser profile this one shares.
     */
    async mount(test, { device, slowdown, beside, ...options }) {
      const page = await (beside ? beside.page.context().newPage() : newPage(test, undefined, device));
      if (beside) await page.goto(hostPage.url);
      if (slowdown)
        await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: slowdown });
      await page.evaluate((options) => window.mount(options), mountOptions(options));
      return mounted(page);
    },
    /** Mounts a page under a hand-scripted host. `behave` finds the other options in `host.data`. */
    async mountScripted(test, { engine, html, script, behave, ...data }) {
      const page = await newPage(test);
      const options = { html, head: head(engine, script), behave: behave?.toString(), data };
      await page.evaluate((options) => window.mountScripted(options), options);
      return mounted(page);
    },
    close: () => browser.close().then(hostPage.close),
  };
}

export function mounted(page) {
  const view = page.frameLocator("iframe");
  const inFrame = (script, argument) => view.locator("html").evaluate(script, argument);
  return {
    page,
    view,
    inFrame,
    engine: () => view.locator("html[data-engine]").getAttribute("data-engine"),
    alert: () => view.getByRole("alert").first().textContent(),
    /** Waits until the element with this id has this text. */
    shows: (id, expected) =>
      eventually(async () => {
        const text = await view.locator(`#${id}`).textContent();
        (expected instanceof RegExp ? assert.match : assert.equal)(text, expected);
      }),
    press: (name) => view.getByRole("button", { name, exact: true }).dispatchEvent("click"),
    /** Reloads the frame without warning. The host replays the call. */
    async reloadFrame() {
      await inFrame((html) => (html.dataset.old = ""));
      await page.evaluate(() => void (window.frame.srcdoc += " "));
      await view.locator("html:not([data-old])").waitFor({ state: "attached" });
    },
    /** What the view has posted with this method. */
    sent: (method) => page.evaluate((method) => window.sent.filter((it) => it.method === method), method),
  };
}
