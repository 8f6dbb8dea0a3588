// Shortens a staged diff to what a model can read, giving every file a share.

/** `isExcluded` files are named, and their changes left out. */
export function digestDiff(diff: string, isExcluded: (path: string) => boolean): string {
  const files = diff
    .replaceAll("\r", "")
    .split(/^diff --git /m)
    .slice(1);
  const shown = files.slice(0, MAX_FILES);
  const digests = shown.map((file) => {
    const [header = "", ...lines] = file.split("\n");
    const paths = header.replaceAll('"', "").replace(/^a\//, "").split(" b/");
    const hunks = lines.findIndex((line) => line.startsWith("@@"));
    const events = lines.slice(0, hunks < 0 ? undefined : hunks).flatMap((line) => EVENT.exec(line)?.[0] ?? []);
    const changes = hunks < 0 || paths.some(isExcluded) ? [] : lines.slice(hunks).filter((line) => /^[ +-]/.test(line));
    const text = changes.map((line) => line.slice(0, 160)).join("\n");
    const share = Math.floor(MAX_CHARS / shown.length);
    const kept = text.length > share ? text.slice(0, Math.max(0, text.lastIndexOf("\n", share))) : text;
    return [[paths.at(-1), ...events].join(", "), kept].filter(Boolean).join("\n");
  });
  const more = files.length > shown.length ? [`and ${files.length - shown.length} more files`] : [];
  return [...digests, ...more].join("\n\n");
}

const EVENT = /^(?:new file|deleted file|rename from .*)/;
const MAX_FILES = 20;
const MAX_CHARS = 2400;
