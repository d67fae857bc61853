// The command line as this workspace builds it, and the official example servers to point it at.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { freePort, root, scratch, start, target } from "./servers.js";

export const cli = join(target, "debug/cargo-widget");

/** Runs a program to its end, while servers in this process go on serving. */
export const run = (command, args, options) =>
  new Promise((resolve) => {
    execFile(command, args, { cwd: root, maxBuffer: 1 << 26, ...options }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });

/** The report of `cargo widget check`, with its exit code. */
export async function check(target, ...options) {
  const { status, stdout, stderr } = await run(cli, ["check", "--json", target, ...options]);
  if (status > 1) throw new Error(stderr);
  return { status, ...JSON.parse(stdout) };
}

export async function preview(t, url) {
  const cases = scratch();
  const running = await start(cli, ["preview", url, "--preview-port", "0", "--cases", cases], /^ +Preview (\S+)/);
  t.after(() => running.stop());
  return { url: running.match[1], cases };
}

/** These servers would listen on every address, and say so on standard output. */
const ON_LOOPBACK = `data:text/javascript,import { Server } from "node:net";
  const { listen } = Server.prototype;
  Server.prototype.listen = function (port, done) { return listen.call(this, port, "127.0.0.1", done) };
  console.log = console.error;`;

export async function officialExample(t, name) {
  const [PORT, program] = [
    await freePort(),
    join(root, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
  ];
  const running = await start("node", ["--import", ON_LOOPBACK, program], /listening/, {
    env: { ...process.env, PORT },
  });
  t.after(() => running.stop("SIGKILL"));
  return `http://127.0.0.1:${PORT}/mcp`;
}

/** The preview page, in Playwright's words. */
export function previewPage(page) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const inside = (title) => page.frameLocator(`iframe[title="${title}"]`).frameLocator("iframe");
  const view = inside("Widget");
  return {
    page,
    view,
    modal: inside("Modal widget"),
    button,
    engine: () => view.locator("html[data-engine]").getAttribute("data-engine"),
    choose: (label, option) => page.locator(".switches").getByLabel(label, { exact: true }).selectOption(option),
    async call(tool, fields = {}) {
      await button(tool).click();
      for (const [label, text] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(text);
      await button("Call").click();
    },
    async fault(name) {
      await page.getByRole("button", { name: /^Faults/ }).click();
      await page.getByLabel(name).click();
      await page.keyboard.press("Escape");
    },
    async inspect(tab) {
      await page.getByRole("tab", { name: tab }).click();
      return page.getByRole("tabpanel");
    },
  };
}
