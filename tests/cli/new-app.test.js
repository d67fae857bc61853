// From an installed command line to a working app, by the manual's first page.
// INSTALL_FROM=packages installs from `cargo package`'s output, and not from a git URL.
import assert from "node:assert/strict";
import {
  copyFileSync,
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch } from "../support/browser.js";
import { previewPage, run } from "../support/cli.js";
import { eventually } from "../support/eventually.js";
import { install, succeed } from "../support/install.js";
import { scriptedServer } from "../support/scripted-server.js";
import { root, scratch, serve, start, target } from "../support/servers.js";

const env = {
  ...(await install({ from: process.env.INSTALL_FROM })),
  // This workspace has compiled most of an app's dependencies, and no test needs an optimised server.
  CARGO_TARGET_DIR: target,
  CARGO_PROFILE_RELEASE_OPT_LEVEL: "0",
};
const folder = join(scratch(), "my projects");
mkdirSync(folder);
const app = join(folder, "my-app");
const browser = await launch();
after(() => browser.close());

const page = readFileSync(join(root, "docs/first-widget.md"), "utf8");
const blocks = (language) =>
  Array.from(page.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, "g")), ([, text]) => text);
const commands = blocks("sh").join("").trim().split("\n");

/** Runs a command that the page gives, in the app's folder. */
function follow(command, cwd = app) {
  assert.ok(commands.includes(command), `the page does not say: ${command}`);
  return succeed("sh", ["-c", command], { cwd, env });
}

function edit(file, change) {
  const before = readFileSync(join(app, file), "utf8");
  assert.notEqual(change(before), before, file);
  writeFileSync(join(app, file), change(before));
}

/** Makes the page's next edit. Its first line names the file. */
const edits = blocks("diff");
function followEdit() {
  const [, file, diff] = edits.shift().match(/^--- (.*)\n([^]*)/);
  const side = (other) => diff.replace(new RegExp(`^\\${other}.*\n`, "gm"), "").replace(/^./gm, "");
  edit(file, (text) => text.replace(side("+"), () => side("-")));
}

test("new refuses a bad name and a folder that exists, and overwrites nothing", async () => {
  await follow("cargo widget new my-app", folder);
  assert.ok(!readFileSync(join(app, "Cargo.toml"), "utf8").includes(root));
  writeFileSync(join(app, "README.md"), "Mine");
  for (const [name, message] of [
    ["my-app", /already exists/],
    ["My App", /cannot name a crate/],
    ["1st", /cannot name/],
    ["leptos", /is taken/],
    ["type", /is taken/],
  ]) {
    const { status, stderr } = await run("cargo", ["widget", "new", name], { cwd: folder, env });
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  assert.deepEqual([readdirSync(folder), readFileSync(join(app, "README.md"), "utf8")], [["my-app"], "Mine"]);
});

test("test, build and check pass with no edit", async () => {
  assert.match(
    await follow("cargo widget test"),
    /the_shares_cover_the_bill \.\.\. ok[^]*one_more_person_lowers_the_share \.\.\. ok/,
  );
  await follow("cargo widget build");
  assert.match(await follow("cargo widget check"), /Widgets: 1\. Errors: 0\. Warnings: 0/);
});

test("the server is one binary with its pages inside", async (t) => {
  const [out, elsewhere] = [scratch(), scratch()];
  await succeed("cargo", ["widget", "build", "--server", "--out", out], { cwd: app, env });
  copyFileSync(join(out, "my-app"), join(elsewhere, "my-app"));
  const server = await serve("./my-app", ["--port", "0"], { cwd: elsewhere });
  t.after(() => server.stop());
  const [{ uri }] = JSON.parse(readFileSync(join(out, "manifest.json"))).widgets;
  const { contents } = await server.client.readResource({ uri });
  assert.equal(contents[0].text, readFileSync(join(app, "dist/widget.html"), "utf8"));
});

const startDev = (ready) =>
  start("cargo", ["widget", "dev", "--port", "0", "--preview-port", "0"], ready, { cwd: app, env });

test("dev takes its compilers with it when it is stopped during its first build", async (t) => {
  const script = join(app, "build.rs");
  writeFileSync(script, "fn main() { std::thread::sleep(std::time::Duration::from_secs(60)) }");
  t.after(() => rmSync(script));
  const inApp = () =>
    globSync("/proc/[0-9]*/cwd").flatMap((link) => {
      try {
        return readlinkSync(link) === app ? [readFileSync(link.replace("cwd", "cmdline"), "utf8")] : [];
      } catch {
        return []; // It has just ended.
      }
    });
  const dev = await startDev(/Declaring/);
  await eventually(() => assert.match(inApp().join(), /build.script.build\0$|build.script.build\0,/), 300_000);
  await dev.stop("SIGTERM");
  await eventually(() => assert.deepEqual(inApp(), []));
});

test("dev waits out a first build that fails, shows each of the page's edits, and keeps the last good widget through a mistake", async (t) => {
  assert.ok(commands.includes("cargo widget dev"));
  edit("src/bin/widget/view.rs", (text) => `${text}const EARLY: u8 = "";`);
  const dev = await startDev(/Waiting for an edit/);
  t.after(() => dev.stop());
  edit("src/bin/widget/view.rs", (text) => text.replace('const EARLY: u8 = "";', ""));
  const [, previewUrl] = await eventually(
    () => dev.log.join("\n").match(/^ +Preview (\S+)/m) ?? assert.fail(dev.log.join("\n")),
    300_000,
  );
  const said = (pattern) => dev.log.filter((line) => pattern.test(line)).length;
  const saysAgain = async (pattern, act) => {
    const before = said(pattern);
    act();
    await eventually(() => assert.ok(said(pattern) > before, dev.log.join("\n")), 300_000);
  };
  assert.equal(said(/^(VS Code|ChatGPT|Claude) /), 3);
  for (const [flag, url] of [
    ["--preview-port", previewUrl],
    ["--port", dev.log.join("\n").match(/^ +Server (\S+)/m)[1]],
  ]) {
    const other = flag === "--port" ? "--preview-port" : "--port";
    const { stderr } = await run("cargo", ["widget", "dev", flag, new URL(url).port, other, "0"], { cwd: app, env });
    assert.match(stderr, new RegExp(`cannot listen on port \\d+\\. Choose another with ${flag}`));
  }

  const { page, view, button, call, engine, choose } = previewPage(
    await browser.newPage(t, previewUrl, { viewport: { width: 1440, height: 900 } }),
  );
  await button("dinner").click();
  await view.getByText("$28.17 each").waitFor();
  await eventually(() => assert.ok(said(/Watching/)), 300_000);

  // The view.
  await saysAgain(/Reloaded/, followEdit);
  await view.getByRole("heading", { name: "Dinner" }).waitFor();
  await view.getByText("$28.17 each").waitFor();
  assert.equal(await engine(), "wasm");

  // The styles, saved as Notepad would, with no compile and no remount.
  await view.locator("html").evaluate((html) => html.classList.add("same"));
  const drafts = said(/Building/);
  await saysAgain(
    /Restyled/,
    () => (followEdit(), edit("src/bin/widget/style.css", (css) => `\ufeff${css.replaceAll("\n", "\r\n")}`)),
  );
  await eventually(async () =>
    assert.equal(await view.locator(".same output").evaluate((it) => getComputedStyle(it).color), "rgb(46, 139, 87)"),
  );
  await eventually(() => assert.ok(said(/Restarted/)), 300_000);
  await choose("Engine", "Wasm forbidden");
  await view.locator("[data-engine=js]").getByRole("heading", { name: "Dinner" }).waitFor();
  await choose("Engine", "Default");
  await view.locator("[data-engine=wasm] output").evaluate((output) => output.classList.add("same"));

  // The handler.
  await saysAgain(/Restarted/, followEdit);
  await view.getByRole("button", { name: "More people" }).click();
  await view.locator(".same", { hasText: "$22.00 each" }).waitFor();
  assert.equal(said(/Building/), drafts);

  await saysAgain(/mismatched types/, () => edit("src/bin/widget/view.rs", (text) => `${text}const X: u8 = "";`));
  await page.getByText(/mismatched types[^]*view\.rs/).waitFor();
  await view.locator(".same").waitFor();
  await saysAgain(/Reloaded/, () => edit("src/bin/widget/view.rs", (text) => text.replace('const X: u8 = "";', "")));
  await page.getByText("mismatched types").waitFor({ state: "detached" });

  // The contract.
  followEdit();
  await page.getByText("counting the user").waitFor({ timeout: 300_000 });
  assert.deepEqual([edits, await page.getByRole("alert").count()], [[], 0]);

  // A second widget.
  await follow("cargo widget add receipt");
  await button("show_receipt").waitFor({ timeout: 300_000 });
  await call("show_receipt");
  await view.getByText("Hello from receipt").waitFor();
  await saysAgain(/Reloaded receipt/, () =>
    edit("src/bin/receipt/view.rs", (text) => text.replace('title="Receipt"', 'title="Paid"')),
  );
  await view.getByRole("heading", { name: "Paid" }).waitFor();

  // Styles that it shares with the first.
  await saysAgain(/Restyled receipt/, () =>
    writeFileSync(join(app, "src/bin/receipt/style.css"), '@import "../widget/style.css";'),
  );
  await saysAgain(/Restyled receipt/, () => edit("src/bin/widget/style.css", (css) => `${css}p { font-size: 41px }`));
  await eventually(async () =>
    assert.equal(await view.getByText("Hello from").evaluate((it) => getComputedStyle(it).fontSize), "41px"),
  );
});

test("add refuses a name that is taken, and changes nothing", async () => {
  const before = readFileSync(join(app, "src/tools.rs"), "utf8");
  for (const [name, message] of [
    ["receipt", /binary `receipt` already/],
    ["my-app", /binary `my-app` already/],
    ["receipt_", /has a `ShowReceipt` already/],
    ["../up", /cannot name a widget/],
  ]) {
    const { status, stderr } = await run("cargo", ["widget", "add", name], { cwd: app, env });
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  assert.equal(readFileSync(join(app, "src/tools.rs"), "utf8"), before);
});

test("the edited app still passes its tests, and its case is photographed", async () => {
  assert.match(await follow("cargo widget test --screenshots shots"), /shows_the_message \.\.\. ok/);
  const shots = readdirSync(join(app, "shots"));
  assert.deepEqual(shots, [
    "dinner-dark-360.png",
    "dinner-dark-720.png",
    "dinner-light-360.png",
    "dinner-light-720.png",
  ]);
  assert.equal(new Set(shots.map((file) => readFileSync(join(app, "shots", file), "hex"))).size, 4);
});

test("a widget alone gets a contract from awkward schemas, and runs against its server", async (t) => {
  const node = { type: "object", properties: { children: { type: "array", items: { $ref: "#/$defs/Node" } } } };
  const properties = {
    type: { enum: ["a-b", "A B", "1", "self"] },
    größe: { type: ["integer", "null"], description: 'Two\nlines */ ``` "quoted"' },
    fooBar: { anyOf: [{ type: "string" }, { type: "null" }] },
    foo_bar: { anyOf: [{ type: "string" }, { type: "number" }] },
    tree: { $ref: "#/$defs/Node" },
    counts: { type: "object", additionalProperties: { type: "integer" } },
  };
  const schema = { type: "object", properties, required: ["type", "fooBar"], $defs: { Node: node } };
  const server = await scriptedServer(t, {
    option: { tool: { _meta: undefined } },
    "weather.get-now": {
      tool: { _meta: undefined, inputSchema: schema, outputSchema: schema },
      result: { structuredContent: { type: "A B", fooBar: "Sunny", foo_bar: 2 } },
    },
  });
  await succeed("cargo", ["widget", "new", "weather", "--from", server.url], { cwd: folder, env });
  const options = { cwd: join(folder, "weather"), env };
  assert.match(await succeed("cargo", ["widget", "test"], options), /shows_the_result \.\.\. ok/);

  const dev = await start("cargo", ["widget", "dev", "--preview-port", "0"], /^ +Preview (\S+)/, options);
  t.after(() => dev.stop());
  const { view, call } = previewPage(
    await browser.newPage(t, dev.match[1], { viewport: { width: 1440, height: 1200 } }),
  );
  await call("weather.get-now");
  await view.getByText("Sunny").waitFor();
  assert.deepEqual(server.calls[0].arguments, { type: "a-b", fooBar: "Example" });
  assert.ok(existsSync(join(options.cwd, "dist/widget.html")));
});

test("there are completions and examples, and NO_COLOR is obeyed", async () => {
  assert.match(await succeed("cargo", ["widget", "completions", "fish"], { env }), /deny-warnings/);
  assert.match(await succeed("cargo", ["widget", "check", "--help"], { env }), /Examples:/);
  const isColoured = async (more) =>
    (await run("cargo", ["widget", "new", "1"], { env: { ...env, CLICOLOR_FORCE: "1", ...more } })).stderr.includes(
      "\x1b[",
    );
  assert.deepEqual([await isColoured({}), await isColoured({ NO_COLOR: "1" })], [true, false]);
});
