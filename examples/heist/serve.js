// Serves the page to this machine alone. Any server of static files does as well. Usage: node serve.js [PORT]

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** @type {Record<string, string>} Files of other kinds are not served. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".json": "application/json", ".wasm": "application/wasm" };

const server = createServer(async ({ url = "/" }, response) => {
  const path = url.split("?")[0].replace(/\/$/, "/index.html");
  const type = !path.includes("..") && TYPES[extname(path)];
  const content = type && (await readFile(join(import.meta.dirname, path)).catch(() => null));
  if (content) response.writeHead(200, { "content-type": type }).end(content);
  else response.writeHead(404).end();
});
server.listen(Number(process.argv[2] ?? 8000), "127.0.0.1", () => {
  console.log(`Play at http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`);
});
