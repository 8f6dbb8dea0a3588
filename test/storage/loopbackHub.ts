// A stand-in for the hub on a loopback port, and a scratch folder; both are removed when the test ends.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** Serves `files` from every repository. Each of `faults` answers one request for a file, in turn. */
export async function loopbackHub(files: Record<string, Buffer>, faults: Handler[] = []) {
  const requests: IncomingMessage[] = [];
  const downloads: IncomingMessage[] = [];
  const listing = Object.entries(files).map(([path, data]) => ({
    path,
    lfs: { oid: sha256(data), size: data.length },
  }));
  const server = createServer((request, response) => {
    requests.push(request);
    const url = decodeURIComponent(request.url ?? "");
    if (url.startsWith("/api/")) return void response.end(JSON.stringify(listing));
    downloads.push(request);
    const fault = faults.shift();
    if (fault) return void fault(response, request);
    const data = files[url.replace(/^.*\/resolve\/[^/]+\//, "")];
    if (!data) return void response.writeHead(404).end();
    const from = Number(/\d+/.exec(request.headers.range ?? "")?.[0] ?? 0);
    if (from > 0) response.writeHead(206, { "content-range": `bytes ${from}-${data.length - 1}/${data.length}` });
    response.end(data.subarray(from));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, downloads, listing };
}

export type Handler = (response: ServerResponse, request: IncomingMessage) => unknown;

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "draftline модели "));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name);
}

export function sha256(data: Buffer): string {
  return createHash("sha256").update(data).digest("hex");
}
