// How many times a second a server answers one request.
import { connect } from "node:net";

/** Raw sockets, since an HTTP client would take most of the machine from the server. */
export async function rate(url, [message, revision, proof], connections, seconds) {
  const { port } = new URL(url);
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, ...message });
  const request = [
    "POST /mcp HTTP/1.1",
    `Host: 127.0.0.1:${port}`,
    "Content-Type: application/json",
    "Accept: application/json, text/event-stream",
    `MCP-Protocol-Version: ${revision}`,
    `Mcp-Method: ${message.method}`,
    `Mcp-Name: ${message.params.name ?? message.params.uri}`,
    `Content-Length: ${body.length}`,
    `\r\n${body}`,
  ].join("\r\n");

  const started = performance.now();
  let answered = 0;
  const drive = () =>
    new Promise((resolve, reject) => {
      const socket = connect({ port, host: "127.0.0.1", noDelay: true }).on("error", reject);
      let [tail, remaining] = ["", undefined];
      socket.write(request);
      socket.on("data", (chunk) => {
        if (remaining === undefined) {
          const headEnd = chunk.indexOf("\r\n\r\n") + 4;
          const length = chunk.toString("latin1", 0, headEnd).match(/content-length: (\d+)/i)?.[1];
          remaining = length ? headEnd + Number(length) : Infinity;
        }
        remaining -= chunk.length;
        tail = tail.slice(-1000) + chunk.toString("latin1", Math.max(0, chunk.length - 1000));
        if (remaining > 0 && !tail.endsWith("\r\n0\r\n\r\n")) return;
        if (!tail.includes(proof)) return reject(new Error(`${url} answered ${tail}`));
        [tail, remaining] = ["", undefined];
        answered++;
        if (performance.now() - started < seconds * 1000) socket.write(request);
        else socket.end(resolve);
      });
    });
  await Promise.all(Array.from({ length: connections }, drive));
  return (1000 * answered) / (performance.now() - started);
}
