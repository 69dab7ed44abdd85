// Real clients sign in, with a browser that runs no JavaScript filling in the page.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { after, test } from "node:test";

import * as v2 from "@modelcontextprotocol/client";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { chromium } from "playwright-core";

import { call, post, register } from "./oauth.mjs";
import { freePort, server, start, until } from "./programs.mjs";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--no-proxy-server"] });
after(() => browser.close());

async function open(url) {
  const page = await browser.newPage({ javaScriptEnabled: false, viewport: { width: 1100, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.goto(String(url));
  return page;
}

async function submit(page, key) {
  await page.getByLabel("Your Plane API key").fill(key);
  await page.getByRole("button", { name: "Connect" }).click();
}

/** Keeps what the SDK gives it, as an app would. */
class Provider {
  kept = {};
  constructor(redirectUrl) {
    this.redirectUrl = redirectUrl;
    this.clientMetadata = { client_name: "Release notes", redirect_uris: [redirectUrl] };
  }
  clientInformation = () => this.kept.client;
  saveClientInformation = (client) => void (this.kept.client = client);
  tokens = () => this.kept.tokens;
  saveTokens = (tokens) => void (this.kept.tokens = tokens);
  codeVerifier = () => this.kept.verifier;
  saveCodeVerifier = (verifier) => void (this.kept.verifier = verifier);
  discoveryState = () => this.kept.discovery;
  saveDiscoveryState = (state) => void (this.kept.discovery = state);
  redirectToAuthorization = (url) => void (this.kept.page = url);
  invalidateCredentials = (what) => void delete this.kept[what];
}

const SDKS = {
  1: { Client, StreamableHTTPClientTransport, UnauthorizedError, finish: (query) => query.get("code") },
  2: { ...v2, options: { versionNegotiation: { mode: "auto" } }, finish: (query) => query },
};

for (const [version, sdk] of Object.entries(SDKS)) {
  test(`the SDK's client, version ${version}, signs in, calls, refreshes and revokes`, async (t) => {
    const { origin } = await server(t, ["--demo", "--token-lifetime", "3"]);
    const app = createServer((_, response) => response.end("Connected")).listen(0, "127.0.0.1");
    t.after(() => app.close().closeAllConnections());
    await once(app, "listening");
    const authProvider = new Provider(`http://127.0.0.1:${app.address().port}/callback`);
    const { kept } = authProvider;
    const transport = () => new sdk.StreamableHTTPClientTransport(new URL(`${origin}/mcp`), { authProvider });
    const newClient = () => new sdk.Client({ name: "checks", version: "1" }, sdk.options);

    const first = transport();
    await assert.rejects(newClient().connect(first));
    const page = await open(kept.page);
    await page.screenshot({ path: "screenshots/desktop.png" });
    await page.getByLabel("Projects").fill("acme");
    await page.getByLabel("Read-only").check();
    await submit(page, "a-wrong-key");
    assert.match(await page.getByRole("alert").innerText(), /did not accept this key/);
    await page.setViewportSize({ width: 360, height: 740 });
    await page.emulateMedia({ colorScheme: "dark" });
    await page.screenshot({ path: "screenshots/phone.png", fullPage: true });
    await submit(page, "demo-jose");
    await page.waitForURL("**/callback?*");
    await first.finishAuth(sdk.finish(new URL(page.url()).searchParams));

    const client = newClient();
    await client.connect(transport());
    t.after(() => client.close());
    const ask = async (name) => (await client.callTool({ name, arguments: {} })).content[0].text;
    assert.match(await ask("plane_whoami"), /jose@example\.com/);
    assert.ok((await client.listTools()).tools.every((tool) => tool.annotations.readOnlyHint));

    const old = kept.tokens;
    await until(async () => (await call(origin, old.access_token, "plane_whoami")).status === 401);
    const projects = await ask("plane_list_projects");
    assert.ok(projects.includes("ACME") && !projects.includes("ENG"), projects);
    assert.notEqual(kept.tokens.refresh_token, old.refresh_token);

    // The SDK has no call for revoking.
    const metadata = await (await fetch(`${origin}/.well-known/oauth-authorization-server`)).json();
    await post(metadata.revocation_endpoint, { token: kept.tokens.refresh_token, client_id: kept.client.client_id });
    delete kept.page;
    await assert.rejects(ask("plane_whoami"), sdk.UnauthorizedError);
    assert.ok(kept.page, "the person is asked to sign in again");
  });
}

test("the conformance suite's authorization scenarios pass", async (t) => {
  const { origin } = await server(t, ["--demo"]);
  const options = { url: origin, resource: `${origin}/mcp`, "client-id": await register(origin), port: await freePort() };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const suite = start(t, process.execPath, [resolve("node_modules/.bin/conformance"), "authorization", ...flags]);
  const [url] = await suite.says(/\S+\/oauth\/authorize\?\S+(?=\n)/);
  await submit(await open(url), "demo-jose");
  assert.equal((await suite.ended)[0], 0, suite.output);
  assert.match(suite.output, /Total: 3 passed, 0 failed/);
});
