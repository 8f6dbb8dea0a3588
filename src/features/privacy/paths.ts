// Arithmetic on absolute paths that are written with forward slashes.

/** The part of `path` below `folder`, or undefined if it lies elsewhere. */
export function pathWithin(folder: string | undefined, path: string): string | undefined {
  const start = folder?.replace(/\/?$/, "/");
  return start !== undefined && path.startsWith(start) ? path.slice(start.length) : undefined;
}

/** The nearest first, each with a slash at its end. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\/(?=[^/])/g)].map(({ index }) => path.slice(0, index + 1)).reverse();
}
