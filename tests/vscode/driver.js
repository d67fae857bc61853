// Real VS Code, served by code-server on loopback, with its chat in Chromium and ./extension as the model.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { launch } from "../support/browser.js";
import { eventually } from "../support/eventually.js";
import { scratch, start } from "../support/servers.js";

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "remote.autoForwardPorts": false,
  "chat.mcp.gallery.enabled": false,

  "chat.disableAIFeatures": false,
  "chat.agentHost.enabled": false,
  "chat.mcp.apps.enabled": true,
  "chat.mcp.autostart": "newAndOutdated",

  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "maximized",
  "chat.viewSessions.enabled": false,
};

/** A cold start on a busy machine takes far longer than any later step. */
const START_TIMEOUT = 120_000;

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

async function codeServer(serverUrl) {
  const prefix = process.env.CODE_SERVER_PREFIX;
  assert.ok(prefix, "VS Code is not set up. Run `. tests/setup && install_vscode` in this shell first.");
  const home = scratch();
  const [data, extensions, project, transcript] = ["data", "extensions", "project", "transcript"].map((name) =>
    join(home, name),
  );
  write(join(data, "User/settings.json"), JSON.stringify(SETTINGS));
  write(join(project, ".vscode/mcp.json"), JSON.stringify({ servers: { gallery: { type: "http", url: serverUrl } } }));
  write(transcript, "");
  cpSync(join(import.meta.dirname, "extension"), join(extensions, "test.scripted-chat-1.0.0"), { recursive: true });

  // The package's own launcher splits paths at spaces, and does not pass on the signal to stop.
  const program = [join(prefix, "bin/node"), join(prefix, "share/code-server/out/node/entry.js")];
  const options = [
    ["--auth", "none", "--bind-addr", "127.0.0.1:0"],
    ["--disable-telemetry", "--disable-update-check", "--disable-proxy", "--disable-workspace-trust"],
    ["--enable-proposed-api", "test.scripted-chat", "--user-data-dir", data, "--extensions-dir", extensions],
  ].flat();
  const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}", CHAT_TRANSCRIPT: transcript };
  const args = ["-c", 'exec "$0" "$@" >&2', ...program, ...options];
  const running = await start("sh", args, /HTTP server listening on http:\S+:(\d+)/, { cwd: home, env });
  return {
    stop: running.stop,
    url: `http://localhost:${running.match[1]}/?folder=${encodeURIComponent(project)}`,
    turns: () =>
      readFileSync(transcript, "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}

/** Opens VS Code's chat on the MCP server at `serverUrl`, until `test` ends. */
export async function vscode(test, serverUrl) {
  const host = await codeServer(serverUrl);
  test.after(() => host.stop());
  const browser = await launch({ args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"] });
  test.after(() => browser.close());
  const page = await browser.newPage(test, host.url, { viewport: { width: 1000, height: 1000 } });
  const box = page.locator(".interactive-input-part .monaco-editor").first();
  const allow = page.getByRole("button", { name: /^Allow/ }).first();
  /** The chat is a list of messages and replies in turn, which holds only the rows that are in sight. */
  const reply = (turn) => page.locator(`.interactive-list .monaco-list-row.response[data-index="${2 * turn + 1}"]`);

  /** Replaces what the input box holds. */
  async function type(text) {
    await box.click();
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.press("Delete");
    if (text) await page.keyboard.insertText(text);
  }

  /** What the input box shows. */
  const draft = async () => (await box.locator(".view-line").allTextContents()).join("\n").replaceAll("\u00a0", " ");

  /** The text of each attachment that waits above the input box, as its tooltip shows it. */
  async function attached() {
    const texts = [];
    for (const chip of await page.locator(".interactive-input-part .chat-attached-context-attachment").all()) {
      const tooltip = page.locator(".monaco-hover:visible");
      await box.click();
      await tooltip.waitFor({ state: "hidden" });
      // A widget may replace its attachments at any moment.
      await chip.hover({ timeout: 3000 });
      texts.push(await tooltip.filter({ hasText: /\S/ }).innerText({ timeout: 3000 }));
    }
    return texts;
  }

  /** Sends what the input box holds, and gives the `prompt` and `attachments` that the model got. */
  async function submit() {
    const earlier = host.turns().length;
    await box.click();
    await page.keyboard.press("Enter");
    const turn = await eventually(async () => {
      // VS Code asks before it calls a tool that writes.
      if (await allow.isVisible()) await allow.click();
      return host.turns()[earlier] ?? assert.fail("The model did not answer the message.");
    });
    await reply(earlier).locator(".interactive-response:not(.chat-response-loading)").waitFor();
    assert.ifError(turn.error);
    return turn;
  }

  const send = (text) => type(text).then(submit);

  /** Has the model call a tool, and gives the widget in its reply. */
  async function call(tool, input) {
    const row = reply(host.turns().length);
    await send(`call ${tool} ${JSON.stringify(input)}`);
    // The outer frame is VS Code's webview.
    const view = row.frameLocator("iframe.webview").frameLocator("#active-frame");
    return {
      view,
      button: (name) => view.getByRole("button", { name, exact: true }),
      sees: (text) => view.getByText(text).first().waitFor(),
      /** The frame that shows the widget at present. */
      frame: async () => (await view.locator("html").elementHandle()).ownerFrame(),
      async scrollBack() {
        await page.locator(".interactive-list").hover({ position: { x: 4, y: 100 } });
        await eventually(async () => {
          await page.mouse.wheel(0, -500);
          const [list, shown] = await Promise.all(
            [page.locator(".interactive-list"), row].map((it) =>
              it.evaluateAll(([it]) => it?.getBoundingClientRect().top),
            ),
          );
          assert.ok(shown >= list, "The reply did not come back into sight.");
        }, 60_000);
      },
    };
  }

  // Before then, a message opens a dialog that asks the user to sign in.
  await page.getByText("The scripted chat is ready").waitFor({ timeout: START_TIMEOUT });
  // The first message starts the MCP server.
  await eventually(async () => assert.notDeepEqual((await send("Hello")).tools, []), START_TIMEOUT);

  return { page, type, draft, attached, submit, send, call };
}
