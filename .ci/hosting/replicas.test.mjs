// Two replicas behind nginx, which share their sign-ins through Redis.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { call, consent, exchange, refreshing, register, send } from "./oauth.mjs";
import { freePort, server, start, until } from "./programs.mjs";

const USERS = 20;

async function redis(t) {
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), "plane-mcp-redis-"))];
  const store = { url: `redis://127.0.0.1:${port}` };
  store.start = async () => {
    const args = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--rdbcompression", "no"];
    store.program = start(t, "redis-server", args);
    await store.program.says(/Ready to accept/);
  };
  store.save = () => {
    execFileSync("redis-cli", ["-p", port, "save"]);
    return readFileSync(join(folder, "dump.rdb"), "latin1");
  };
  await store.start();
  t.after(() => rmSync(folder, { recursive: true }));
  return store;
}

async function nginx(t, origin, replicas) {
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const config = `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http {
      access_log off; ${folders.join(" ")}
      upstream replicas { ${replicas.map((replica) => `server ${new URL(replica.origin).host};`).join(" ")} }
      server {
        listen ${new URL(origin).host};
        location / {
          proxy_pass http://replicas;
          proxy_set_header Host $http_host;
          proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
          proxy_buffering off;
        }
      }
    }`;
  start(t, "nginx", (home) => {
    writeFileSync(join(home, "nginx.conf"), config);
    return ["-p", home, "-c", "nginx.conf", "-e", "stderr"];
  });
  await until(() => fetch(`${origin}/health`).catch(() => false));
}

/** The stand-in for Plane with `options`, Redis, the replicas and nginx. */
async function cluster(t, options = {}) {
  const plane = start(t, process.env.PLANE_MCP, ["demo", "--options", JSON.stringify(options)]);
  const [, PLANE_BASE_URL] = await plane.says(/PLANE_BASE_URL=(\S+)\n/);
  const [store, origin] = [await redis(t), `http://127.0.0.1:${await freePort()}`];
  const settings = { PLANE_BASE_URL, PLANE_WORKSPACE: "acme", PLANE_STORE: store.url, PLANE_PUBLIC_URL: origin };
  const [one, two] = [await server(t, [], settings), await server(t, [], settings)];
  await Promise.all([one, two].map((replica) => replica.says(/Connected to Redis/)));
  await nginx(t, origin, [one, two]);
  const client = await register(origin);
  const signIn = async (key) => exchange(two.origin, await consent(one.origin, client, key));
  return { store, origin, one, two, client, signIn };
}

test("nobody is signed out or crossed when a replica is killed under load", async (t) => {
  const { origin, one, two, signIn } = await cluster(t);
  const people = [];
  for (let number = 0; number < USERS; number++) {
    people.push({ email: `user-${number}@example.com`, tokens: await signIn(`demo-user-${number}`), rounds: 0 });
  }
  // nginx answers 502 to a POST that the dead replica had taken, and a client then sends it again.
  const retrying = (request) => until(() => request().then((answer) => answer.status !== 502 && answer));
  let isLoaded = true;
  const load = Promise.all(
    people.map(async (person) => {
      for (; isLoaded; person.rounds++) {
        const answer = await retrying(() => call(origin, person.tokens.access_token, "plane_whoami"));
        assert.deepEqual([...new Set(answer.text.match(/user-\d+@example\.com/g))], [person.email], answer.text);
        person.tokens = await retrying(() => exchange(origin, refreshing(person.tokens)));
        assert.equal(person.tokens.status, 200, person.tokens.error_description);
      }
    }),
  ).catch((error) => {
    isLoaded = false;
    throw error;
  });
  const moreRounds = (count) => {
    const goal = Math.max(...people.map((person) => person.rounds)) + count;
    return Promise.race([load, until(() => !isLoaded || people.every((person) => person.rounds >= goal))]);
  };
  await moreRounds(5);
  await Promise.all([one, two].map((replica) => replica.says(/plane_whoami/)));
  await one.kill();
  await moreRounds(5);
  isLoaded = false;
  await load;
});

test("what is used on one replica is spent on the other", async (t) => {
  const { one, two, client, signIn } = await cluster(t);
  const code = await consent(one.origin, client, "demo-jose");
  const raced = await Promise.all([one, two].map((replica) => exchange(replica.origin, code)));
  assert.deepEqual(raced.map((answer) => answer.status).sort(), [200, 400]);

  const first = await signIn("demo-jose");
  const [second, same] = await Promise.all([one, two].map((replica) => exchange(replica.origin, refreshing(first))));
  assert.deepEqual(second, same);
  const third = await exchange(one.origin, refreshing(second));
  assert.equal((await call(one.origin, third.access_token, "plane_whoami")).status, 200);
  assert.equal((await exchange(two.origin, refreshing(first))).error, "invalid_grant");
  assert.equal((await call(one.origin, third.access_token, "plane_whoami")).status, 401);
});

test("a write on one replica is undone on the other", async (t) => {
  const { store, one, two, signIn } = await cluster(t);
  const { access_token } = await signIn("demo-maya");
  await call(one.origin, access_token, "plane_update_issues", { keys: ["ACME-130", "ACME-131"], priority: "low" });
  assert.doesNotMatch(store.save(), /priority/);
  const undone = await call(two.origin, access_token, "plane_undo", { id: "last" });
  assert.equal(undone.text.match(/ACME-13[01]: restored priority/g)?.length, 2, undone.text);
});

test("a cancellation reaches the replica that has the call", async (t) => {
  // The call's first write takes long enough for the cancellation to arrive.
  const { one, two, signIn } = await cluster(t, { replies: [{ method: "POST", delay_ms: 3000, times: 1 }] });
  const { access_token } = await signIn("demo-maya");
  const items = ["Alpha", "Beta", "Gamma"].map((name) => ({ title: `${name} quokka` }));
  const batch = call(one.origin, access_token, "plane_create_issues", { project: "ACME", items }, 7);
  await call(one.origin, access_token, "plane_whoami");
  await send(two.origin, access_token, { method: "notifications/cancelled", params: { requestId: 7 } });
  await batch;
  await one.says(/plane_create_issues" outcome="cancelled"/);
  const found = await call(two.origin, access_token, "plane_search_issues", { project: "ACME", query: "quokka" });
  assert.match(found.text, /"isError":false/);
  assert.doesNotMatch(found.text, /(Beta|Gamma) quokka/);
});

test("Redis holds no secret, and while it is down only tokens are refused", async (t) => {
  const { store, origin, signIn } = await cluster(t);
  const tokens = await signIn("demo-jose");
  const dump = store.save();
  assert.match(dump, /plane-mcp:1:grant:/);
  for (const secret of ["demo-jose", ...`${tokens.access_token}.${tokens.refresh_token}`.split(/pmcp_|\./)]) {
    assert.ok(!secret || !dump.includes(secret), secret);
  }
  await store.program.kill();
  assert.equal((await call(origin, tokens.access_token, "plane_whoami")).status, 503);
  assert.equal((await exchange(origin, refreshing(tokens))).status, 503);
  const written = await call(origin, "demo-jose", "plane_add_comment", { key: "ACME-130", text: "Hi" });
  assert.match(written.text, /"isError":false/);
  await store.start();
  assert.equal((await call(origin, tokens.access_token, "plane_whoami")).status, 200);
  assert.equal((await exchange(origin, refreshing(tokens))).status, 200);
});
