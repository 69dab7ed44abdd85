// Starts the programs that a test needs, on loopback, and stops them when it ends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 60_000;

/** The first truthy result of `probe`. Only a failing test waits long. */
export async function until(probe, describe = () => probe) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(20)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Waited in vain for ${describe()}`);
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A program in an empty home of its own. `args` may be a function of that folder. */
export function start(test, command, args, settings = {}) {
  const home = mkdtempSync(join(tmpdir(), "plane-mcp-"));
  const env = { PATH: process.env.PATH, HOME: home, ...settings };
  const child = spawn(command, typeof args === "function" ? args(home) : args, { cwd: home, env });
  const program = { output: "", ended: once(child, "close") };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (program.output += text));
  program.says = (pattern) => until(() => program.output.match(pattern), () => `${pattern} in:\n${program.output}`);
  program.kill = () => {
    child.kill("SIGKILL");
    return program.ended;
  };
  test.after(() => program.kill().then(() => rmSync(home, { recursive: true })));
  return program;
}

/** `plane-mcp http`, with its `origin`. */
export async function server(test, args, settings) {
  const program = start(test, process.env.PLANE_MCP, ["http", "--listen", "127.0.0.1:0", ...args], settings);
  [, program.origin] = await program.says(/Serving MCP at (\S+)\/mcp/);
  return program;
}
