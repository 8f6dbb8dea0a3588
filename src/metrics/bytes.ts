// Sizes as people read them.

/** In powers of 1000, as downloads and disks are given. */
export function formatBytes(bytes: number): string {
  return bytes >= 999e6
    ? `${(bytes / 1e9).toFixed(1)} GB`
    : `${Math.max(Math.sign(bytes), Math.round(bytes / 1e6))} MB`;
}

/** In powers of 1024, as memory is sold. */
export function formatMemory(bytes: number): string {
  return `${Number((bytes / 2 ** 30).toFixed(bytes < 4 * 2 ** 30 ? 1 : 0))} GB`;
}
