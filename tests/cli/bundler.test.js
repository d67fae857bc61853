// `cargo widget build`, on a copy of this workspace in another folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, test } from "node:test";

import { launch } from "../support/browser.js";
import { eventually } from "../support/eventually.js";
import { gallery, page, payloads, root, scratch, target } from "../support/servers.js";
import { showcase } from "../support/showcase.js";

const copy = mkdtempSync(join(tmpdir(), "another földer "));
after(() => rmSync(copy, { recursive: true }));
cpSync(root, copy, {
  recursive: true,
  filter: (path) => !["target", "node_modules", "dist", ".git"].includes(basename(path)),
});
// Other default members would only bring more dependencies to compile.
const manifest = join(copy, "Cargo.toml");
writeFileSync(
  manifest,
  readFileSync(manifest, "utf8").replace(/^default-members.*/m, 'default-members = ["widgets/dice"]'),
);

const run = (command, ...args) => spawnSync(command, args, { cwd: copy, encoding: "utf8" });
const build = (...args) => run(join(target, "debug/cargo-widget"), "widget", "build", ...args);
const readDist = (folder) =>
  Object.fromEntries(
    readdirSync(join(folder, "dist")).map((file) => [file, readFileSync(join(folder, "dist", file), "utf8")]),
  );

/** Changes a file of the copy until the test ends. */
function edit(t, file, change) {
  const [path, before] = [join(copy, file), readFileSync(join(copy, file), "utf8")];
  assert.notEqual(change(before), before);
  writeFileSync(path, change(before));
  t.after(() => writeFileSync(path, before));
}

function assertFails(message) {
  const good = readDist(copy);
  const { status, stderr } = build("-p", "dice");
  assert.equal(status, 1);
  assert.match(stderr, message);
  assert.deepEqual(readDist(copy), good, "the last good dist/ was not left alone");
}

test("the same source gives the same pages in another folder", () => {
  const { status, stderr } = build("-p", "dice", "-p", "listings");
  assert.equal(status, 0, stderr);
  assert.match(stderr, /Translating listings[^]*Wrote dist\/listings\.html, \d+ bytes/);
  for (const name of ["dice", "listings"]) assert.equal(readDist(copy)[`${name}.html`], page(name));
});

test("pages are ASCII, named by their hash, and hold no local path", () => {
  const { formatVersion, widgets } = JSON.parse(readDist(root)["manifest.json"]);
  assert.equal(formatVersion, 1);
  for (const { name, uri } of widgets) {
    const html = page(name);
    assert.match(html, /^<!DOCTYPE html><html lang="en-x-page"><head>[\n -~]*$/);
    assert.equal(uri, `ui://${name}/${createHash("sha256").update(html).digest("hex").slice(0, 16)}.html`);
    const blocks = Object.values(payloads(html));
    assert.equal(blocks.length, 3);
    const contents = html + blocks.join();
    // The standard library names its own dependencies as /cargo/registry/HASH, on every machine.
    for (const local of [root, `${homedir()}/`, ".cargo", "registry/src"]) assert.ok(!contents.includes(local), local);
  }
});

test("renaming a field breaks the builds of both handler and view", (t) => {
  edit(t, "widgets/dice/src/tools.rs", (source) => source.replace(/(struct RollDice[^]*?)pub sides/, "$1pub faces"));
  assertFails(/handlers\.rs[^]*error: reading the declaration in .*main\.rs: fix the errors/);
  const view = run("cargo", "check", "-p", "dice", "--target", "wasm32-unknown-unknown", "--target-dir", target);
  assert.match(view.stderr, /has no field named `sides`\s+--> widgets\/dice\/src\/bin\/dice\/view\.rs/);
});

test("a mistake in a view names the stage and the file", (t) => {
  edit(t, "widgets/dice/src/bin/dice/view.rs", (source) => `${source}\nconst X: u8 = "";`);
  assertFails(/view\.rs:\d+[^]*error: compiling .*main\.rs: fix the errors/);
});

test("a stylesheet that needs a file that is not there names the line", (t) => {
  edit(t, "widgets/dice/src/bin/dice/style.css", (source) => `\nh1 { background: url(die.png) }\n${source}`);
  assertFails(/error: reading the styles in .*style\.css: line 2: cannot load `die\.png`: No such file/);
});

test("an imported stylesheet and its picture show in a host that allows no fetch", async (t) => {
  const shared = join(copy, "widgets/dice/common styles");
  cpSync(join(root, "widgets/shop/pictures"), shared, { recursive: true });
  writeFileSync(join(shared, "look.css"), "h1::after { content: url(mug.svg); display: block }");
  edit(t, "widgets/dice/src/bin/dice/style.css", (source) => `@import "../../../common styles/look.css";\n${source}`);
  const out = scratch();
  assert.equal(build("-p", "dice", "--out", out).status, 0);

  const browser = await launch();
  t.after(() => browser.close());
  const { view } = await browser.mount(t, { html: readFileSync(join(out, "dice.html"), "utf8") });
  await eventually(async () => assert.ok((await view.locator("h1").boundingBox()).height > 100));
});

test("a tool that names a widget that does not exist is refused", (t) => {
  edit(t, "widgets/dice/src/tools.rs", (source) => source.replace('widget = "dice"', 'widget = "die"'));
  assertFails(/`widget = "die"`, and no such widget/);
});

test("a local path is refused", (t) => {
  edit(t, "widgets/dice/src/bin/dice/view.rs", (source) => source.replace('"Re-roll"', '{env!("CARGO_MANIFEST_DIR")}'));
  assertFails(/would give away the local path/);
});

test("one widget is the same when built alone, and only our own old files are removed", (t) => {
  edit(t, "widgets/dice/src/bin/dice/style.css", (source) => `\ufeff${source.replaceAll("\n", "\r\n")}`);
  writeFileSync(join(copy, "dist/notes.txt"), "mine");
  assert.equal(build("-p", "dice").status, 0);
  assert.equal(readDist(copy)["dice.html"], page("dice"));
  assert.equal(readDist(copy)["notes.txt"], "mine");
  assert.ok(!existsSync(join(copy, "dist/listings.html")));
});

test("a map built with MAP_TILES declares that domain, and asks it for tiles", async (t) => {
  const env = { ...process.env, MAP_TILES: "https://tiles.example/{z}/{x}/{y}.png" };
  const built = spawnSync(join(target, "debug/cargo-widget"), ["build", "-p", "listings"], {
    cwd: copy,
    env,
    encoding: "utf8",
  });
  assert.equal(built.status, 0, built.stderr);
  const [{ _meta }] = JSON.parse(readDist(copy)["manifest.json"]).widgets;
  assert.deepEqual(_meta.ui.csp.resourceDomains, ["https://tiles.example"]);

  const [browser, server] = await Promise.all([launch(), gallery()]);
  t.after(() => Promise.all([browser.close(), server.stop()]));
  // This host's policy has no domains, so nothing is fetched.
  const { view } = await browser.mount(t, {
    ...(await showcase(server, "listings")),
    html: readDist(copy)["listings.html"],
  });
  assert.match(await view.locator(".ui-map > i").first().getAttribute("style"), /tiles\.example\/1\d\/\d+\/\d+\.png/);
});
