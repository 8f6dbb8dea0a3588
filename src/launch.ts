// Loads the extension's bundle with the code that V8 compiled for it the last time. Compiling is half of activation.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type { ExtensionContext } from "vscode";
import type * as Extension from "./extension";
import { writeRecord } from "./storage/records";

const required = new Map<string, unknown>();
const bundle = { exports: {} as Partial<typeof Extension> };

export function activate(context: ExtensionContext): void {
  const filename = join(__dirname, "main.js");
  const cachePath = join(context.globalStorageUri.fsPath, "compiled.v1");
  const source = readFileSync(filename);
  const cachedData = readCache(cachePath, source);
  const script = new Script(`(function (module, require) {${source.toString()}\n})`, { filename, cachedData });
  (script.runInThisContext() as (module: object, load: typeof requireOnce) => void)(bundle, requireOnce);
  bundle.exports.activate?.(context);
  if (cachedData && !script.cachedDataRejected) return;
  // By then it holds the functions of a whole start.
  setTimeout(() => {
    const code = script.createCachedData();
    writeRecord(cachePath, Buffer.concat([digestOf(source, code), code])).catch(() => undefined);
  }, 2000).unref();
}

export function deactivate(): Promise<void> | undefined {
  return bundle.exports.deactivate?.();
}

/** The bundle asks for the same few modules a hundred times, and the editor intercepts each request. */
function requireOnce(name: string): unknown {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  if (!required.has(name)) required.set(name, require(name));
  return required.get(name);
}

/** V8 checks its own version, but neither that the source is the same nor that the code is undamaged. */
function readCache(path: string, source: Buffer): Buffer | undefined {
  try {
    const stored = readFileSync(path);
    const code = stored.subarray(32);
    return digestOf(source, code).equals(stored.subarray(0, 32)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function digestOf(source: Buffer, code: Buffer): Buffer {
  return createHash("sha256").update(source).update(code).digest();
}
