// The reasons for which no model is asked at a cursor.
import type { ModelExit } from "../models/exit";
import { isInIndentation, type Caret } from "../workspace/document";
import type { Gate } from "../workspace/gate";
import type { Keystroke } from "../workspace/keystroke";
import type { Settings } from "../workspace/settings";
import type { Reason } from "./reasons";

export interface RefusalParts {
  readonly gate: Gate;
  readonly settings: Settings;
  readonly exit: ModelExit;
}

/** A refusal for the whole document: first by the user's own choices, then by the state of the models. */
export async function documentRefusal(
  { gate, settings, exit }: RefusalParts,
  { document }: Caret,
  isExplicit: boolean,
): Promise<Reason | undefined> {
  const refusal = await gate.refusal(document, isExplicit);
  if (refusal) return refusal;
  if (!isExplicit && settings.of(document).answerFrom === "draft" && exit.lacksDraft) return "no-draft";
  const { kind, canAnswer } = exit.availability;
  if (canAnswer) return undefined;
  return kind === "off" ? "disabled" : kind === "connecting" ? "loading" : kind;
}

/** A refusal that holds only until the next key. */
export function keystrokeRefusal(keystroke: Keystroke): Reason | undefined {
  const { cause, selects, document, offset } = keystroke;
  if (cause === "escape") return "dismissed";
  if (cause === "nextEdit") return "next-edit";
  if (selects) return selects;
  const isBeforeCode = (): boolean => /^[ \t]*\S/.test(document.slice(offset, offset + 400));
  return !keystroke.listItem && isInIndentation(keystroke) && isBeforeCode() ? "indentation" : undefined;
}
