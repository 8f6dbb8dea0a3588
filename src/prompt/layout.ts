// Arranges a prompt's texts and markers in the order that a model was trained on.
import type { Passage, Prompt } from "../protocol/backend";
import { lineComment } from "../text/languages";

export type Marker = "prefix" | "suffix" | "middle" | "repository" | "file";

/** Strings are always tokenised as plain text, so a file that spells a marker does not become one. */
export type Part = string | { readonly marker: Marker };

export interface Layout {
  readonly name: string;
  /** The markers that the model has. Without `prefix`, the model only continues the text before the cursor. */
  readonly markers: Partial<Record<Marker, string>>;
  readonly isSuffixFirst?: boolean;
  /** Whether the current file's path stands after the prefix marker, and not before it. */
  readonly hasPathInPrefix?: boolean;
}

export function fillsInMiddle({ markers }: Layout): boolean {
  return markers.prefix !== undefined;
}

/** The last part is the text that the model continues. All the others stay the same from key to key. */
export function layOut(prompt: Omit<Prompt, "closers">, layout: Layout): Part[] {
  const { path, before, typed } = prompt;
  const { markers, isSuffixFirst, hasPathInPrefix } = layout;
  const context = prompt.context.toReversed();
  const split = lastWordEnd(before);
  const code: Part[] = markers.middle ? [before] : [before.slice(0, split), before.slice(split) + typed];
  if (!fillsInMiddle(layout)) return [asComments(context, prompt), ...code];

  const heading = !markers.file ? asComments(context, prompt) : hasPathInPrefix ? `${path}\n` : "";
  const prefix: Part[] = [{ marker: "prefix" }, heading, ...code];
  const suffix: Part[] = [{ marker: "suffix" }, prompt.suffix];
  return [
    ...(markers.file ? asFiles(context, path, layout) : []),
    ...(isSuffixFirst ? [...suffix, ...prefix] : [...prefix, ...suffix]),
    ...(markers.middle ? [{ marker: "middle" } as const, typed] : []),
  ];
}

function asFiles(context: readonly Passage[], currentPath: string, { markers, hasPathInPrefix }: Layout): Part[] {
  const files = context.flatMap(({ path, text }): Part[] => [{ marker: "file" }, `${path}\n${text}\n`]);
  const name: Part[] = markers.repository ? [{ marker: "repository" }, hasPathInPrefix ? "project" : "project\n"] : [];
  return [...name, ...files, { marker: "file" }, hasPathInPrefix ? "" : `${currentPath}\n`];
}

function asComments(context: readonly Passage[], { path, languageId }: Pick<Prompt, "path" | "languageId">): string {
  if (context.length === 0) return "";
  const { open, close } = lineComment(languageId);
  const lines = [
    ...context.flatMap((passage) => [`File: ${passage.path}`, ...passage.text.split("\n"), ""]),
    `File: ${path}`,
  ];
  return lines.map((line) => (line === "" ? "\n" : `${`${open.trim()} ${line} ${close.trim()}`.trimEnd()}\n`)).join("");
}

/** No tokeniser joins a letter to the blank or bracket after it, so the text before that point keeps its tokens. */
function lastWordEnd(text: string): number {
  const searched = Math.max(0, text.length - 512);
  const ends = [...text.slice(searched).matchAll(/[A-Za-z](?=[\s()[\]{};,.])/g)];
  const last = ends.at(-1);
  return last ? searched + last.index + 1 : 0;
}
