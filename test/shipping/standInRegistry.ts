// A loopback npm registry of made-up back ends: the real packages' layout, with text in place of the binaries.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { create } from "tar";
import { onTestFinished } from "vitest";

/** Serves every back end until the test ends, and returns the environment that points npm at it. */
export async function standInRegistry(scratch: string, version: string, { packedVersion = version } = {}) {
  const folder = mkdtempSync(path.join(scratch, "registry-"));
  const server = createServer((request, response) => {
    const [, name, isTarball] = /^\/@node-llama-cpp\/([\w-]+)(\.tgz)?$/.exec(decodeURIComponent(request.url)) ?? [];
    if (!name) return void response.writeHead(404).end();
    const tarball = packStandIn(folder, name, packedVersion);
    if (isTarball) return void response.end(tarball);
    const dist = {
      tarball: `${address}/@node-llama-cpp/${name}.tgz`,
      shasum: createHash("sha1").update(tarball).digest("hex"),
    };
    const manifest = { name: `@node-llama-cpp/${name}`, version, dist };
    response.end(JSON.stringify({ name: manifest.name, versions: { [version]: manifest } }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  // A cache of its own keeps the stand-ins out of the user's.
  return {
    npm_config_registry: address,
    npm_config_noproxy: "127.0.0.1",
    npm_config_cache: path.join(folder, "cache"),
  };
}

/** One file of each kind that the 3.21.1 packages have in bins/NAME/. */
export function standInFiles(name: string): string[] {
  const libraries = name.startsWith("win-")
    ? ["ggml-base.dll", "ggml-cpu-x64.dll", "llama-common.dll", "llama-addon.lib"]
    : ["libggml-base.dylib", "libggml-metal.so", "libllama-common.dylib"];
  return ["_nlcBuildMetadata.json", "llama-addon.node", ...libraries];
}

function packStandIn(folder: string, name: string, version: string): Buffer {
  const cwd = path.join(folder, name);
  const binaries = path.join(cwd, "package", "bins", name);
  mkdirSync(binaries, { recursive: true });
  writeFileSync(path.join(cwd, "package/package.json"), JSON.stringify({ name: `@node-llama-cpp/${name}`, version }));
  for (const file of standInFiles(name)) writeFileSync(path.join(binaries, file), `stand-in for ${name}`);
  return create({ cwd, gzip: true, sync: true, portable: true, noMtime: true }, ["package"]).read();
}
