// What each of the catalogue's examples adds to an otherwise empty page.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cli } from "../tests/support/cli.js";
import { page, root } from "../tests/support/servers.js";
import { count, table } from "./report.js";

const [, list] = readFileSync(join(root, "widget-ui/catalogue/src/examples/mod.rs"), "utf8").split("\nexamples! {");
const names = list.replace(/"\w+":/g, "").match(/\w+/g);

function weigh(index) {
  const env = { ...process.env, CATALOGUE_ONLY: index };
  execFileSync(cli, ["build", "-p", "catalogue", "--out", "target/bench/component"], { cwd: root, env, stdio: "pipe" });
  return page("catalogue", "target/bench/component").length;
}

const empty = weigh(names.length);
console.log(`The empty page has ${count(empty)} bytes.\n`);
const cells = names.map((name, index) => [name.replaceAll("_", " "), Math.round((weigh(index) - empty) / 1000)]);
const [columns, height] = [4, Math.ceil(cells.length / 4)];
const row = (_, y) => Array.from({ length: columns }, (_, x) => cells[x * height + y] ?? ["", ""]).flat();
table(Array.from({ length: columns }, () => ["Example", "KB"]).flat(), Array.from({ length: height }, row));
