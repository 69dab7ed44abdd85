// Prints manifest.json for one binary and its platform.
import { readFileSync } from "node:fs";

const [binary, platform] = process.argv.slice(2);
const manifest = JSON.parse(readFileSync(new URL("manifest.json", import.meta.url), "utf8"));
manifest.server.entry_point = `server/${binary}`;
manifest.server.mcp_config.command = `\${__dirname}/server/${binary}`;
manifest.compatibility = { platforms: [platform] };
console.log(JSON.stringify(manifest, null, 2));
