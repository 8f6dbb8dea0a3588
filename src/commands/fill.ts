// Generate Code on a base model: the instruction goes above the cursor as a comment, and the rest is a completion.
import type { GenerationPrompt } from "../protocol/backend";
import type { ModelText } from "../protocol/suggestion";
import { indentOf } from "../text/indentation";
import { lineComment } from "../text/languages";
import { insertionOf } from "../text/offer";
import { polish } from "../text/polish";
import { lastLineOf } from "../text/lines";
import type { Placement, Selection } from "./placement";

export function planFill(
  instruction: string,
  { before, after, languageId, path, eol }: Selection,
  { lead, trail }: Placement,
): { prompt: GenerationPrompt; textOf: (answer: ModelText) => string } {
  const above = (before + lead).replaceAll("\r\n", "\n");
  const suffix = (trail + after).replaceAll("\r\n", "\n");
  const typed = lastLineOf(above);
  const { open, close } = lineComment(languageId);
  const comment = instruction.split("\n").map((line) => `${`${indentOf(typed)}${open} ${line} ${close}`.trimEnd()}\n`);
  const commented = above.slice(0, above.length - typed.length) + comment.join("");
  const cursor = { languageId, before: commented + typed, after: suffix };
  return {
    prompt: {
      kind: "fill",
      document: { path, languageId, context: [], before: commented, typed, closers: "", suffix },
    },
    textOf({ text }) {
      const result = polish({ text }, cursor);
      const code = "reason" in result ? "" : insertionOf(result, cursor);
      return code === "" ? "" : lead + code.replaceAll("\n", eol) + trail;
    },
  };
}
