// Sign-in, against a real issuer on loopback: oidc-provider.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { Client, ClientCredentialsProvider, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { decodeJwt, exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import Provider from "oidc-provider";
import { eventually } from "../support/eventually.js";
import { freePort, galleryBinary, listen, post, provingBinary, scratch, toolCall } from "../support/servers.js";

const SCOPES = "notes:read notes:write";

async function signingKey(kid, alg) {
  const { privateKey } = await generateKeyPair(alg, { extractable: true });
  return { kid, alg, privateKey, jwk: { ...(await exportJWK(privateKey)), kid, alg, use: "sig" } };
}

const http = createServer();
await once(http.listen(0, "127.0.0.1"), "listening");
const issuer = `http://127.0.0.1:${http.address().port}`;
let keyFetches = 0;

/** Its users are clients too, so that getting a token needs no browser. Tokens for "brief" last 1 s. */
function issueWith({ jwk, alg }) {
  const client = (id) => ({
    client_id: id,
    client_secret: "secret",
    grant_types: ["client_credentials"],
    redirect_uris: [],
    response_types: [],
    id_token_signed_response_alg: alg,
  });
  const handle = new Provider(issuer, {
    jwks: { keys: [jwk] },
    clients: ["ana", "ben", "brief"].map(client),
    ttl: { ClientCredentials: (_context, _token, { clientId }) => (clientId === "brief" ? 1 : 600) },
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({
          audience,
          scope: `${SCOPES} notes:all`,
          accessTokenFormat: "jwt",
          jwt: { sign: { alg } },
        }),
      },
    },
  }).callback();
  http.removeAllListeners("request").on("request", (request, response) => {
    if (request.url === "/jwks") keyFetches++;
    handle(request, response);
  });
}

async function token(user, resource, scope = SCOPES) {
  const body = new URLSearchParams({ grant_type: "client_credentials", resource, scope });
  const response = await fetch(`${issuer}/token`, {
    method: "POST",
    body,
    headers: { authorization: `Basic ${btoa(`${user}:secret`)}` },
  });
  assert.ok(response.ok, await response.clone().text());
  return (await response.json()).access_token;
}

const firstKey = await signingKey("first", "RS256");
issueWith(firstKey);
const gallery = await listen(galleryBinary, ["--port", "0", "--issuer", issuer, "--log", "trace"]);
const mixed = await listen(provingBinary, ["--port", "0", "--issuer", issuer], { env: { VARIANT: "scoped" } });
after(() => Promise.all([gallery.stop(), mixed.stop(), http.close().closeAllConnections()]));
const brief = await token("brief", gallery.url);

const bearer = (token) => ({ authorization: `Bearer ${token}` });
const roll = (token) => post(gallery.url, toolCall("roll_dice", { sides: 6 }), bearer(token));
const metadataUrl = ({ url }) => new URL("/.well-known/oauth-protected-resource/mcp", url).href;

test("without a token there is a challenge, which leads to the metadata", async () => {
  const { status, headers } = await post(gallery.url, { method: "tools/list" });
  assert.deepEqual([status, headers["www-authenticate"]], [401, `Bearer resource_metadata="${metadataUrl(gallery)}"`]);
  for (const url of [metadataUrl(mixed), metadataUrl(mixed).replace(/\/mcp$/, "")]) {
    assert.deepEqual(await (await fetch(url)).json(), {
      resource: mixed.url,
      authorization_servers: [issuer],
      scopes_supported: ["notes:read"],
      bearer_methods_supported: ["header"],
    });
  }
  const asks = {
    origin: "http://localhost:3000",
    "access-control-request-method": "POST",
    "access-control-request-headers": "authorization",
  };
  const preflight = await fetch(gallery.url, { method: "OPTIONS", headers: asks });
  assert.deepEqual([preflight.status, preflight.headers.get("access-control-allow-headers")], [200, "authorization"]);
});

test("the official client follows the challenge to the issuer, and gets in", async (t) => {
  const client = new Client({ name: "test-client", version: "1.0.0" });
  t.after(() => client.close());
  const authProvider = new ClientCredentialsProvider({
    clientId: "ana",
    clientSecret: "secret",
    expectedIssuer: issuer,
  });
  await client.connect(new StreamableHTTPClientTransport(new URL(gallery.url), { authProvider }));
  assert.equal((await client.callTool({ name: "roll_dice", arguments: { sides: 6 } })).isError, false);
});

test("tokens that are expired, unsigned, forged or not ours are refused", async () => {
  const good = await token("ana", gallery.url);
  assert.equal((await roll(good)).status, 200);
  const claims = decodeJwt(good);
  const signed = (changes, { alg, privateKey } = firstKey) =>
    new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg, kid: "first" }).sign(privateKey);
  const [head, , signature] = good.split(".");
  const cases = [
    [brief, /expired/],
    [await token("ana", "https://other.example/mcp"), /another audience/],
    [new UnsecuredJWT(claims).encode(), /not a JWT signed/],
    ["opaque", /not a JWT signed/],
    [[head, (await signed({ sub: "ben" })).split(".")[1], signature].join("."), /not signed by the issuer/],
    [await signed({}, await signingKey("first", "RS256")), /not signed by the issuer/],
    [
      await signed({}, { alg: "HS256", privateKey: Buffer.from(firstKey.jwk.n, "base64url") }),
      /not signed by the issuer/,
    ],
    [await signed({ iss: "https://other.example" }), /another issuer/],
    [await signed({ nbf: claims.exp }), /not valid yet/],
    ...(await Promise.all(["exp", "aud", "sub"].map(async (claim) => [await signed({ [claim]: undefined }), /lacks/]))),
  ];
  await eventually(async () => assert.equal((await roll(brief)).status, 401));
  for (const [token, reason] of cases) {
    const { status, headers } = await roll(token);
    assert.equal(status, 401, String(reason));
    assert.match(headers["www-authenticate"], /resource_metadata=.*error="invalid_token"/);
    assert.match(headers["www-authenticate"], reason);
  }
  assert.equal((await post(gallery.url, { method: "tools/list" }, { authorization: "Basic eDp5" })).status, 400);
  assert.equal((await post(`${gallery.url}?access_token=${good}`, { method: "tools/list" })).status, 401);
  assert.ok(!gallery.log.join("\n").includes(signature), "a token is in the log");
});

test("each tool has its own needs, and says so", async () => {
  const { tools } = (await post(mixed.url, { method: "tools/list" })).json().result;
  const schemes = (name) =>
    tools.filter((it) => it.name === name).flatMap((it) => [it.securitySchemes, it._meta.securitySchemes]);
  assert.deepEqual(schemes("guarded"), Array(2).fill([{ type: "oauth2", scopes: SCOPES.split(" ") }]));
  assert.deepEqual(schemes("who"), Array(2).fill([{ type: "noauth" }, { type: "oauth2", scopes: [] }]));

  const [full, partial] = [await token("ana", mixed.url), await token("ana", mixed.url, "notes:read")];
  const call = (name, token, meta) => post(mixed.url, toolCall(name, {}, meta), token && bearer(token));
  const user = async (token) => (await call("who", token)).json().result.structuredContent.user;
  assert.deepEqual([await user(), await user(partial)], [null, "ana"]);
  assert.deepEqual((await call("guarded", full)).json().result.structuredContent, {});
  for (const [name, token, status] of [
    ["guarded", undefined, 401],
    ["steps_taken", undefined, 401],
    ["who", "junk", 401],
  ]) {
    assert.equal((await call(name, token)).status, status);
  }
  const underScoped = await call("guarded", partial);
  assert.equal(underScoped.status, 403);
  assert.match(underScoped.headers["www-authenticate"], /scope="notes:read notes:write", error="insufficient_scope"/);

  // ChatGPT's form of the same refusals.
  for (const token of [undefined, partial]) {
    const answer = await call("guarded", token, { "openai/subject": "ana" });
    const { isError, structuredContent, _meta } = answer.json().result;
    assert.deepEqual([answer.status, isError, structuredContent], [200, true, undefined]);
    assert.match(
      _meta["mcp/www_authenticate"][0],
      /^Bearer resource_metadata=".*", scope=".*", error=".*", error_description=".*"$/,
    );
  }
});

test("a second user can neither read nor change the first one's list, whatever they claim", async () => {
  const hints = { "openai/subject": "ana", "openai/session": "talk", idempotencyKey: "the same key for both" };
  const as = async (user, name, input) =>
    (await post(gallery.url, toolCall(name, input, hints), bearer(await token(user, gallery.url)))).json().result;
  const tasks = [{ title: "Private", category: "Mine" }];
  const { list } = (await as("ana", "create_tasks", { tasks })).structuredContent;
  assert.match((await as("ben", "show_tasks", { list })).content[0].text, /no such `list`/);
  assert.match((await as("ben", "set_task_done", { list, id: 1, done: true })).content[0].text, /no such `list`/);
  assert.notEqual((await as("ben", "create_tasks", { tasks })).structuredContent.list, list);
  assert.equal((await as("ana", "show_tasks", { list })).structuredContent.tasks[0].done, false);

  for (const kind of ["user", "conversation"]) {
    const counts = [];
    for (const user of ["ana", "ana", "ben"]) {
      const call = toolCall("count", { kind, key: "k", add: 1 }, { "openai/session": "talk" });
      counts.push(
        (await post(mixed.url, call, bearer(await token(user, mixed.url)))).json().result.structuredContent.count,
      );
    }
    assert.deepEqual(counts, [1, 2, 1], kind);
  }
});

test("scopes start few, are never an empty list, and include those below them", async (t) => {
  assert.ok(!("scopes_supported" in (await (await fetch(metadataUrl(gallery))).json())));
  const all = bearer(await token("ana", mixed.url, "notes:all"));
  assert.equal((await post(mixed.url, toolCall("guarded"), all)).status, 200);

  const env = { VARIANT: "nested", WIDGET_ISSUER: issuer, WIDGET_FIRST_SCOPES: "a,b" };
  const nested = await listen(provingBinary, [], { env });
  t.after(() => nested.stop());
  const metadata = await (await fetch(new URL("/.well-known/oauth-protected-resource/chat/mcp", nested.url))).json();
  assert.deepEqual([metadata.resource, metadata.scopes_supported], [nested.url, ["a", "b"]]);
});

test("the handler beside ours needs a user too", async () => {
  const greet = { method: "prompts/get", params: { name: "greet" } };
  const refused = await post(mixed.url, greet);
  assert.deepEqual([refused.status, refused.json().id], [401, 1]);
  assert.match((await post(mixed.url, greet, bearer(await token("ana", mixed.url)))).text, /Greet ana/);
});

test("a list that was made before sign-in was turned on opens by its handle", async (t) => {
  const env = { WIDGET_DATABASE: `${scratch()}/db` };
  const start = (...args) => listen(galleryBinary, ["--port", "0", ...args], { env });
  const [open, closed] = [await start(), await start("--issuer", issuer)];
  t.after(() => Promise.all([open.stop(), closed.stop()]));
  const call = async ({ url }, name, input, headers) =>
    (await post(url, toolCall(name, input), headers)).json().result.structuredContent;
  const { list } = await call(open, "create_tasks", { tasks: [{ title: "Milk", category: "Shop" }] });
  const ana = bearer(await token("ana", closed.url));
  await call(closed, "set_task_done", { list, id: 1, done: true }, ana);
  for (const shown of [await call(closed, "show_tasks", { list }, ana), await call(open, "show_tasks", { list })])
    assert.equal(shown?.tasks[0].done, true);
});

test("an issuer that cannot be reached gives 503, which does not sign anyone out", async (t) => {
  const orphan = await listen(galleryBinary, ["--port", "0", "--issuer", `http://127.0.0.1:${await freePort()}`]);
  t.after(() => orphan.stop());
  assert.equal((await post(orphan.url, { method: "tools/list" }, bearer(brief))).status, 503);
});

test("a rotated key is taken up, the withdrawn one is dropped, and unknown keys cause few fetches", async () => {
  const old = await token("ana", gallery.url);
  issueWith(await signingKey("second", "ES256"));
  const fresh = await token("ana", gallery.url);
  await eventually(async () => assert.equal((await roll(fresh)).status, 200));
  const before = keyFetches;
  for (let i = 0; i < 20; i++) assert.equal((await roll(old)).status, 401);
  assert.ok(keyFetches - before <= 1);
});
