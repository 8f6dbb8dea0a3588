// Writes a small file so that no other process can read it half-written.
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";

export async function writeRecord(path: string, content: string | Buffer): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, content);
}
