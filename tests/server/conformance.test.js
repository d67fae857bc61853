// The official conformance suite. Its other server scenarios need its own fixture tools, or
// optional features such as prompts, and so do not apply.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gallery, root, scratch } from "../support/servers.js";

const server = await gallery();
after(() => server.stop());

const BOTH = ["tools-list", "resources-list", "dns-rebinding-protection", "server-sse-multiple-streams"];
const SCENARIOS = {
  "2025-11-25": [...BOTH, "server-initialize", "ping", "server-session-lifecycle"],
  "2026-07-28": [...BOTH, "http-header-validation", "sep-2164-resource-not-found", "caching", "server-stateless"],
};

/** Checks that must fail, each with why. One that starts to pass fails the test too. */
const EXCUSED = {
  caching: { "sep-2549-prompts-list-caching-hints": "The server has no prompts." },
  "server-stateless": {
    "sep-2575-server-rejects-undeclared-capability": "It calls a fixture tool that needs a client capability.",
    "sep-2575-missing-capability-http-400": "It calls that same fixture tool.",
    "sep-2575-http-server-no-independent-requests-on-stream": "It calls a fixture tool that asks the client for input.",
    "sep-2575-server-no-log-without-loglevel": "It calls a fixture tool that logs to the client.",
  },
};

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    test(`${revision}: ${scenario}`, async () => {
      const folder = scratch();
      const args = ["server", "--url", server.url, "--scenario", scenario, "--spec-version", revision, "-o", folder];
      const printed = await new Promise((resolve) =>
        execFile(join(root, "node_modules/.bin/conformance"), args, (_, out) => resolve(out)),
      );
      const checks = JSON.parse(readFileSync(globSync(join(folder, "*/checks.json"))[0]));
      assert.ok(checks.length > 0);
      const failed = checks.filter(({ status }) => status === "FAILURE").map(({ id }) => id);
      assert.deepEqual(failed.toSorted(), Object.keys(EXCUSED[scenario] ?? {}).toSorted(), printed);
    });
  }
}
