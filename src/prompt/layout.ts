// Arranges a prompt's texts and markers in the order that a model was trained on.
import type { Passage, Prompt } from "../protocol/backend";
import { lineComment } from "../text/languages";

export type Marker = "prefix" | "suffix" | "middle" | "repository" | "file";

/** Strings are always tokenised as plain text, so a file that spells a marker does not become one. */
export type Part = string | { readonly marker: Marker };

export interface Layout {
  readonly fillsInMiddle: boolean;
  readonly hasRepositoryMarkers: boolean;
}

export function layoutOf(markers: Partial<Record<Marker, unknown>>): Layout {
  const has = (...names: Marker[]): boolean => names.every((name) => markers[name] !== undefined);
  return { fillsInMiddle: has("prefix", "suffix", "middle"), hasRepositoryMarkers: has("repository", "file") };
}

/** The last part is the text that the model continues. All the others stay the same from key to key. */
export function layOut(prompt: Omit<Prompt, "closers">, layout: Layout): Part[] {
  const { before, typed, suffix } = prompt;
  const context = prompt.context.toReversed();
  if (!layout.fillsInMiddle) {
    const split = lastWordEnd(before);
    return [asComments(context, prompt), before.slice(0, split), before.slice(split) + typed];
  }
  const opening: Part[] = layout.hasRepositoryMarkers
    ? [...asRepository(context, prompt.path), { marker: "prefix" }]
    : [{ marker: "prefix" }, asComments(context, prompt)];
  return [...opening, before, { marker: "suffix" }, suffix, { marker: "middle" }, typed];
}

function asRepository(context: readonly Passage[], currentPath: string): Part[] {
  const files = context.flatMap(({ path, text }): Part[] => [{ marker: "file" }, `${path}\n${text}\n`]);
  return [{ marker: "repository" }, "project\n", ...files, { marker: "file" }, `${currentPath}\n`];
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
