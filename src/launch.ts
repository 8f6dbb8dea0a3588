// Loads the extension's bundle with the code that V8 compiled for it the last time. Compiling is half of activation.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type { ExtensionContext } from "vscode";
import type * as Extension from "./extension";
import { writeRecord } from "./storage/records";

const bundle = { exports: {} as Partial<typeof Extension> };

export function activate(context: ExtensionContext): void {
  const [filename, cachePath] = [join(__dirname, "main.js"), join(context.globalStorageUri.fsPath, "compiled.v1")];
  const source = readFileSync(filename, "utf8");
  const cachedData = readCache(cachePath, source);
  const script = new Script(`(function (module, require) {${source}\n})`, { filename, cachedData });
  (script.runInThisContext() as (module: object, load: NodeJS.Require) => void)(bundle, require);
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

/** V8 checks its own version, but neither that the source is the same nor that the code is undamaged. */
function readCache(path: string, source: string): Buffer | undefined {
  try {
    const stored = readFileSync(path);
    const code = stored.subarray(32);
    return digestOf(source, code).equals(stored.subarray(0, 32)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function digestOf(source: string, code: Buffer): Buffer {
  return createHash("sha256").update(source).update(code).digest();
}
