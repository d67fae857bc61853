// How the benchmarks print.
import { cpus } from "node:os";

export const machine = `${cpus().length} cores of ${cpus()[0].model}`;
export const quantile = (samples, q) => samples.toSorted((a, b) => a - b)[Math.round((samples.length - 1) * q)];
export const count = (number) => number.toLocaleString("en");

export const median = (samples) => quantile(samples, 0.5);
export const rounds = (usual) => Number(process.env.ROUNDS ?? usual);

/** The median, with the quartiles in brackets. */
export function spread(samples, unit) {
  const [low, middle, high] = [0.25, 0.5, 0.75].map((q) => count(Math.round(quantile(samples, q))));
  return `${middle} ${unit}`.trim() + (samples.length > 1 ? ` (${low}-${high})` : "");
}

export function table(heads, rows) {
  const lines = [heads, heads.map(() => "---"), ...rows];
  console.log(`${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}
