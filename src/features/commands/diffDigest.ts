// Shortens a staged diff to what a model can read, giving every file a share.

/** `isExcluded` files are named, and their changes left out. */
export async function digestDiff(diff: string, isExcluded: (path: string) => Promise<boolean>): Promise<string> {
  const files = diff
    .replaceAll("\r", "")
    .split(/^diff --git /m)
    .slice(1);
  const shown = files.slice(0, MAX_FILES);
  const digests = shown.map(async (file) => {
    const [header = "", ...lines] = file.split("\n");
    const paths = pathsIn(header, lines);
    const hunks = lines.findIndex((line) => line.startsWith("@@"));
    const events = lines.slice(0, hunks < 0 ? undefined : hunks).flatMap((line) => EVENT.exec(line)?.[0] ?? []);
    const changes =
      hunks < 0 || paths.length === 0 || (await Promise.all(paths.map(isExcluded))).includes(true)
        ? []
        : lines.slice(hunks).filter((line) => /^[ +-]/.test(line));
    const text = changes.map((line) => line.slice(0, 160)).join("\n");
    const share = Math.floor(MAX_CHARS / shown.length);
    const kept = text.length > share ? text.slice(0, Math.max(0, text.lastIndexOf("\n", share))) : text;
    return [[paths.at(-1) ?? header, ...events].join(", "), kept].filter(Boolean).join("\n");
  });
  const more = files.length > shown.length ? [`and ${files.length - shown.length} more files`] : [];
  return [...(await Promise.all(digests)), ...more].join("\n\n");
}

/** With and without the first folder, which is Git's own prefix unless the user has switched that off. */
function pathsIn(header: string, lines: readonly string[]): string[] {
  const named = lines.slice(0, 8).flatMap((line) => /^(?:---|\+\+\+) (?!\/dev\/null)(.*?)\t?$/.exec(line)?.[1] ?? []);
  const ofBinary = / ("?b\/.*)$/.exec(header)?.slice(1) ?? [];
  return (named.length > 0 ? named : ofBinary).map(unquoted).flatMap((path) => [path, path.replace(/^[a-z]\//, "")]);
}

/** Git writes the bytes of other scripts as octal escapes. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(/(?:\\\d{3})+|\\(.)/g, (run, single?: string) => {
    const bytes = Uint8Array.from(run.split("\\").slice(1), (octal) => Number.parseInt(octal, 8));
    return single ?? new TextDecoder().decode(bytes);
  });
}

const EVENT = /^(?:new file|deleted file|rename from .*)/;
const MAX_FILES = 20;
const MAX_CHARS = 2400;
