// The manual's code is compiled because each block is quoted from a file that is.
import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../support/servers.js";

const read = (file) => readFileSync(join(root, file), "utf8");
const squeezed = (code) => code.replace(/\s+/g, "");
const sources = globSync(
  [
    "widgets/**/*.rs",
    "widget-ui/catalogue/**/*.rs",
    "tests/proving-server/**/*.rs",
    "cargo-widget/templates/**/*.rs.in",
  ],
  {
    cwd: root,
  },
)
  .map(read)
  .map(squeezed);

for (const page of ["README.md", "CHANGELOG.md", ...globSync("docs/*.md", { cwd: root })]) {
  test(`${page} quotes real code, and links to real files`, () => {
    const blocks = Array.from(read(page).matchAll(/```rust\n([^]*?)```/g), ([, code]) => code);
    // A line with only a plain comment ends a quotation.
    const quotations = blocks.flatMap((code) => code.split(/^\s*\/\/ .*$/m));
    assert.deepEqual(
      quotations.filter((code) => !sources.some((source) => source.includes(squeezed(code)))),
      [],
    );

    const links = Array.from(read(page).matchAll(/(?:\]\(|src(?:set)?=")(?!https?:)([^)"#]+)/g), ([, link]) => link);
    assert.deepEqual(
      links.filter((link) => !existsSync(join(root, dirname(page), link))),
      [],
    );
  });
}
