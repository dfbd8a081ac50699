// A plain static host on this machine.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const DIST = fileURLToPath(new URL("../../dist/", import.meta.url));

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * `folders` says which folder each path serves. A test may change it as it goes, or set `instead` to
 * deal with every response itself.
 */
export async function startHost(folders: Record<string, string>, types: Record<string, string> = {}) {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    requests.push(pathname);
    if (host.instead) return host.instead(response);
    const path = Object.keys(folders).sort().findLast((path) => pathname.startsWith(path));
    const file = path && join(folders[path], pathname.slice(path.length) || "index.html");
    const body = file && (await readFile(file).catch(() => null));
    const type = { ...TYPES, ...types }[extname(file ?? "")] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "content-type": type });
    response.end(body || "");
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address();
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  const host = { origin: `http://127.0.0.1:${port}`, port, folders, requests, stop, instead: undefined };
  return host;
}
