// Forwards requests with an API key added, because the conformance suite cannot send one.
import { createServer, request } from "node:http";

const [port, server] = process.argv.slice(2);

createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, "x-api-key": "conformance" };
  const forwarded = request(`http://${server}${incoming.url}`, { method: incoming.method, headers });
  forwarded.on("response", (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)));
  forwarded.on("error", () => outgoing.destroy());
  incoming.pipe(forwarded);
}).listen(Number(port), "127.0.0.1");
