// A bare OAuth client, which posts the consent form itself.
import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";

export const post = (url, fields) =>
  fetch(url, { method: "POST", body: new URLSearchParams(fields), redirect: "manual" });

export async function register(origin) {
  const body = JSON.stringify({ client_name: "Checks", redirect_uris: ["http://127.0.0.1/callback"] });
  const response = await fetch(`${origin}/oauth/register`, { method: "POST", body });
  assert.equal(response.status, 201);
  return (await response.json()).client_id;
}

/** The form that exchanges a new code for tokens. */
export async function consent(origin, client_id, key) {
  const code_verifier = randomBytes(32).toString("base64url");
  const code_challenge = createHash("sha256").update(code_verifier).digest("base64url");
  const fields = { response_type: "code", client_id, code_challenge, code_challenge_method: "S256", key };
  const response = await post(`${origin}/oauth/authorize`, fields);
  assert.equal(response.status, 303, await response.text());
  const code = new URL(response.headers.get("location")).searchParams.get("code");
  return { grant_type: "authorization_code", client_id, code, code_verifier };
}

export const refreshing = ({ refresh_token }) => ({ grant_type: "refresh_token", refresh_token });

export async function exchange(origin, fields) {
  const response = await post(`${origin}/oauth/token`, fields);
  const isJson = response.headers.get("content-type") === "application/json";
  return { status: response.status, ...(isJson && (await response.json())) };
}

export function send(origin, secret, message) {
  const headers = { authorization: `Bearer ${secret}`, "content-type": "application/json", "mcp-session-id": "one" };
  return fetch(`${origin}/mcp`, { method: "POST", headers, body: JSON.stringify({ jsonrpc: "2.0", ...message }) });
}

export async function call(origin, secret, name, args = {}, id = 1) {
  const response = await send(origin, secret, { id, method: "tools/call", params: { name, arguments: args } });
  return { status: response.status, text: await response.text() };
}
