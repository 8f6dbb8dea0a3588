// Lays out the recent edits and the lines that may change, for a completion model or one trained for next edits.
import type { PastEdit, RevisionRequest } from "../protocol/revision";
import type { Layout, Part } from "./layout";

export interface EditFormat {
  /** The last part is text, which the model continues with the revised region. */
  partsOf(request: RevisionRequest): Part[];
  /** The text that ends the model's answer. Absent if a control token ends it. */
  readonly end?: string;
  /** Other strings that show that the model has gone past the region. */
  readonly strays?: readonly string[];
  /** What the model may write in place of an unchanged region. */
  readonly noEdit?: string;
  /** The text that marks the cursor in the prompt. It is removed from the answer if the model echoes it. */
  readonly cursor?: string;
}

/** Goes by the model's name, since next-edit models share their vocabularies with completion models. */
export function editFormatOf(name: string, { markers }: Layout): EditFormat {
  if (/sweep-?next-?edit(?!-?v2)/i.test(name) && markers.file) return SWEEP;
  if (/zeta-?2(?!\.1)/i.test(name) && markers.middle) return ZETA;
  return WORKED_EXAMPLES;
}

/** The answer begins with the two lines above, unchanged, which show that not every line must change. */
export const WORKED_EXAMPLES: EditFormat = {
  partsOf({ edits, above, region, problem }) {
    const lead = lastLines(above, 2);
    const examples = edits.slice(-2).map(({ above, before, after }) => {
      const anchor = before === "" ? above : "";
      return `Before:
${anchor}${before}After:
${anchor}${after}
`;
    });
    const complaint = problem === undefined ? "" : `Error: ${problem}\n`;
    return [`${examples.join("")}Before:\n${lead}${region}${complaint}After:\n${lead}`];
  },
  end: "\nBefore",
  strays: ["\nAfter:", "\nError: ", "\n```"],
};

const SWEEP: EditFormat = {
  partsOf({ edits, path, region, original = region }) {
    const sections = [
      ...edits.map(
        (edit) => `${edit.path}.diff\noriginal:\n${sideOf(edit, "before")}updated:\n${sideOf(edit, "after")}`,
      ),
      `original/${path}\n${original}`,
      `current/${path}\n${region}`,
      `updated/${path}\n`,
    ];
    return sections.flatMap((text): Part[] => [{ marker: "file" }, text]);
  },
};

const ZETA: EditFormat = {
  partsOf({ edits, path, above, region, below, cursor = 0 }) {
    const history = edits.map((edit) => `--- a/${edit.path}\n+++ b/${edit.path}\n${hunkOf(edit)}`).join("");
    const marked = `${region.slice(0, cursor)}${ZETA.cursor}${region.slice(cursor)}`;
    const current = `<filename>${path}\n${above}<<<<<<< CURRENT\n${marked}=======\n`;
    const prefix = `<filename>edit_history\n${history}\n${current}`;
    return [{ marker: "suffix" }, below, { marker: "prefix" }, prefix, { marker: "middle" }, ""];
  },
  end: ">>>>>>> UPDATED",
  noEdit: "NO_EDITS",
  cursor: "<|user_cursor|>",
};

function sideOf(edit: PastEdit, side: "before" | "after"): string {
  return edit.above + edit[side] + edit.below;
}

function hunkOf(edit: PastEdit): string {
  const signed = (sign: string, lines: string): string => lines.replace(/^(?=.*\n)/gm, sign);
  const count = (side: "before" | "after"): number => sideOf(edit, side).split("\n").length - 1;
  const lines = signed(" ", edit.above) + signed("-", edit.before) + signed("+", edit.after) + signed(" ", edit.below);
  return `@@ -1,${count("before")} +1,${count("after")} @@\n${lines}`;
}

function lastLines(lines: string, count: number): string {
  return lines
    .split(/(?<=\n)/)
    .slice(-count)
    .join("");
}
