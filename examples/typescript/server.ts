// Serves the dice widget from dist/ with the official TypeScript SDK.
// Run: node examples/typescript/server.ts [port] [dist]
import { randomBytes, randomInt } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";

type Roll = { sides: number; value: number };

const handlers: Record<string, (input: Roll) => Roll> = {
  roll_dice: ({ sides }) => ({ sides, value: randomInt(sides) + 1 }),
  render_dice_widget: ({ sides, value }) => ({ sides, value }),
};

const [port = "3001", dist = "dist"] = process.argv.slice(2);
const manifest = JSON.parse(readFileSync(join(dist, "manifest.json"), "utf8"));
const { name, file, uri, mimeType, _meta, tools } = manifest.widgets.find((it: any) => it.name === "dice");
const text = readFileSync(join(dist, file), "utf8");

const configs = tools.map(({ inputSchema, outputSchema, ...rest }: any) => ({
  ...rest,
  inputSchema: fromJsonSchema(inputSchema),
  outputSchema: fromJsonSchema(outputSchema),
}));

// The SDK wants a server for each request.
function dice(): McpServer {
  const server = new McpServer({ name: "dice", version: "1.0.0" });
  server.registerResource(name, uri, { mimeType, _meta }, () => ({ contents: [{ uri, mimeType, _meta, text }] }));
  for (const { name, ...config } of configs) {
    server.registerTool(name, config, (input: unknown) => {
      const roll = handlers[name](input as Roll);
      const result = { structuredContent: roll, content: [{ type: "text" as const, text: JSON.stringify(roll) }] };
      if (!config._meta.ui.resourceUri) return result;
      // The widget saves its state under this secret, so each result needs a new one.
      return { ...result, _meta: { "widget/instanceId": randomBytes(16).toString("hex") } };
    });
  }
  return server;
}

const guards = [localhostHostValidation(), localhostOriginValidation()];
const handle = toNodeHandler(createMcpHandler(dice));
const http = createServer((request, response) => {
  if (guards.every((allows) => allows(request, response))) void handle(request, response);
});
http.listen(Number(port), "127.0.0.1", () => {
  console.error(`dice is serving http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`);
});
