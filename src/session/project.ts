// The host's workspace as a source of context, less the files that may not be.
import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "../features/completion/context/gatherer";
import { NAME } from "../features/completion/context/names";
import { definitionAt } from "../features/completion/context/passages";
import type { Passage } from "../protocol/backend";
import { languageOfPath } from "../text/languages";
import type { Gate } from "./gate";
import type { Caret, HostWorkspace } from "./host";

export function projectAround(
  caret: Caret,
  edited: readonly string[],
  workspace: HostWorkspace,
  gate: Gate,
): Project & { otherLines(): string[] } {
  const { document } = caret;

  async function fileAt(uri: string | undefined): Promise<Passage | undefined> {
    const file =
      uri === undefined || uri === document.uri ? undefined : await workspace.document?.(uri, MAX_FILE_CHARS);
    return file && (await gate.mayBeContext(file)) ? { path: file.path, text: file.slice(0) } : undefined;
  }

  async function definitionOf(offset: number): Promise<Passage | undefined> {
    const found = await workspace.definitionOf?.(document, offset);
    const file = found && (await fileAt(found.uri));
    return file && { path: file.path, text: definitionAt(file.text, found.line, document.languageId) };
  }

  return {
    head: () => document.slice(0, HEAD_CHARS),
    otherLines() {
      const above = document.slice(Math.max(0, caret.offset - MAX_FILE_CHARS / 2), caret.offset);
      const below = document.slice(caret.offset, caret.offset + MAX_FILE_CHARS / 2);
      return [above.slice(0, above.lastIndexOf("\n") + 1), below.slice(below.indexOf("\n") + 1 || below.length)];
    },
    read: async (path) => (await fileAt(workspace.uriOf?.(path, document)))?.text,

    async recentFiles() {
      const isKin = (uri: string): boolean => familyOf(languageOfPath(uri)) === familyOf(document.languageId);
      const related = [...new Set([...edited, ...(workspace.openUris?.() ?? [])])]
        .filter(isKin)
        .slice(0, MAX_RECENT_FILES);
      return (await Promise.all(related.map(fileAt))).filter((file) => file !== undefined);
    },

    async definitions() {
      const timeUp = sleep(DEFINITIONS_MS, undefined, { ref: false });
      const lookUps = namesBefore(caret).map((name) => definitionOf(name).catch(() => undefined));
      const found = await Promise.all(lookUps.map((lookUp) => Promise.race([lookUp, timeUp])));
      return [...new Map(found.flatMap((passage) => (passage ? [[passage.text, passage]] : []))).values()];
    },
  };
}

/** Their offsets: the nearest first, each name once. */
function namesBefore({ document, offset }: Caret): number[] {
  const start = Math.max(0, offset - 600);
  const offsets = new Map(
    [...document.slice(start, offset).matchAll(NAME)].map((match) => [match[0], start + match.index]),
  );
  return [...offsets.values()].sort((a, b) => b - a).slice(0, MAX_NAMES);
}

function familyOf(languageId: string): string {
  return languageId.replace(/^(java|type)script(react)?$/, "javascript").replace(/^c$/, "cpp");
}

const MAX_FILE_CHARS = 200_000;
const HEAD_CHARS = 6000;
const MAX_RECENT_FILES = 8;
const MAX_NAMES = 12;
const DEFINITIONS_MS = 400;
