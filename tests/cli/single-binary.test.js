// `cargo widget build --server`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { manifest, page, root, scratch, serve, target } from "../support/servers.js";

test("the server is one binary with its pages inside", async (t) => {
  const [out, elsewhere] = [scratch(), scratch()];
  const run = (command, ...args) => execFileSync(command, args, { cwd: root, stdio: "pipe" });
  run(join(target, "debug/cargo-widget"), "build", "--server", "--out", out);
  // The other tests use the gallery that reads dist/.
  t.after(() => run("cargo", "build", "--release", "-p", "gallery"));
  copyFileSync(join(out, "gallery"), join(elsewhere, "gallery"));

  const server = await serve("./gallery", ["--port", "0"], { cwd: elsewhere });
  try {
    for (const { name, uri } of manifest().widgets) {
      assert.equal((await server.client.readResource({ uri })).contents[0].text, page(name));
    }
  } finally {
    await server.stop();
  }
});
