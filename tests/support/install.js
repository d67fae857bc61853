// Installs the command line as a user would, away from this checkout.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { run } from "./cli.js";
import { root, scratch, target } from "./servers.js";

const PUBLISHED = [
  "cargo-widget",
  "widget-server",
  ...["core", "host", "macros", "preview", "protocol", "ui"].map((it) => `widget-${it}`),
];

export async function succeed(command, args, options) {
  const { status, stdout, stderr } = await run(command, args, options);
  assert.equal(status, 0, stdout + stderr);
  return stdout + stderr;
}

/**
 * Installs from a git URL or, with `from` as "packages", from what `cargo package` makes. Gives an
 * environment in which `cargo widget` is that copy. A debug build shares this workspace's compiled dependencies.
 */
export async function install({ from = "git", release = false } = {}) {
  const [copy, home] = [join(scratch(), "repository"), scratch()];
  const isSource = (path) => !["target", "node_modules", "dist", ".git"].includes(basename(path));
  cpSync(root, copy, { recursive: true, filter: isSource });
  const options = ["--root", home, "--target-dir", scratch()];
  if (!release) options.push("--debug", `--config=build.build-dir=${JSON.stringify(target)}`);

  if (from === "git") {
    const git = "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm test";
    await succeed("sh", ["-c", git], { cwd: copy });
    await succeed("cargo", ["install", "--locked", "--git", pathToFileURL(copy).href, "cargo-widget", ...options], {
      cwd: home,
    });
  } else {
    await succeed("cargo", ["package", "--no-verify", ...PUBLISHED.flatMap((name) => ["-p", name])], { cwd: copy });
    const [made, unpacked] = [join(copy, "target/package"), join(home, "packages")];
    mkdirSync(unpacked);
    for (const file of readdirSync(made).filter((it) => it.endsWith(".crate")))
      await succeed("tar", ["-xzf", join(made, file), "-C", unpacked]);
    rmSync(copy, { recursive: true });
    const [, version] = readFileSync(join(root, "Cargo.toml"), "utf8").match(/^version = "(.*)"/m);
    const folder = (name) => join(unpacked, `${name}-${version}`);
    const patches = ["widget-macros", "widget-protocol"].map(
      (name) => `--config=patch.crates-io.${name}.path=${JSON.stringify(folder(name))}`,
    );
    await succeed("cargo", ["install", "--path", folder("cargo-widget"), ...patches, ...options], { cwd: home });
  }
  return {
    ...process.env,
    PATH: join(home, "bin") + delimiter + process.env.PATH,
    XDG_CACHE_HOME: join(home, "cache"),
  };
}
