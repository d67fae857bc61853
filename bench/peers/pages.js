// The tasks widget, ours and as others would write it. All have the same markup and styles.
import { join } from "node:path";
import { buildSync } from "esbuild";
import { page } from "../../tests/support/servers.js";

const ours = page("tasks");

function peer(file, options) {
  const define = { "process.env.NODE_ENV": '"production"' };
  const entryPoints = [join(import.meta.dirname, file)];
  const [script] = buildSync({
    entryPoints,
    bundle: true,
    minify: true,
    write: false,
    jsx: "automatic",
    define,
    ...options,
  }).outputFiles;
  return `${ours.split("<script")[0]}<script>${script.text}</script></body></html>`;
}

export const REACT = { name: "React 19", html: peer("react-tasks.jsx"), engine: "js" };
export const PREACT = { name: "Preact", html: peer("preact-tasks.jsx", { jsxImportSource: "preact" }), engine: "js" };
export const FLOOR = { name: "Hand-written DOM", html: peer("dom-tasks.js"), engine: "js" };
export const WASM = { name: "Ours, on wasm", html: ours, engine: "wasm" };
export const FORBIDDEN = { name: "Ours, wasm forbidden", html: ours, engine: "js" };

export const tasks = (length) =>
  Array.from({ length }, (_, i) => ({ title: `Task number ${i}`, category: `Group ${i % 5}` }));
