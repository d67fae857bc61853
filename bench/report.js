// How the benchmarks print.
import { cpus } from "node:os";

export const machine = `${cpus().length} cores of ${cpus()[0].model}`;
export const quantile = (samples, q) => samples.toSorted((a, b) => a - b)[Math.round((samples.length - 1) * q)];
export const count = (number) => number.toLocaleString("en");

export function table(heads, rows) {
  const lines = [heads, heads.map(() => "---"), ...rows];
  console.log(`${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}
