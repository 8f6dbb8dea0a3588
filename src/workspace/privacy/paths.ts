// Arithmetic on absolute paths that are written with forward slashes.

/** The part of `path` below `folder`, or undefined if it lies elsewhere. */
export function pathWithin(folder: string | undefined, path: string): string | undefined {
  const start = folder?.replace(/\/?$/, "/");
  return start !== undefined && path.startsWith(start) ? path.slice(start.length) : undefined;
}
