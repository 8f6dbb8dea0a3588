// Turns a model's text into the suggestion shown at the cursor, or the reason for none.
import type { Cursor, FilterReason, ModelText, Suggestion } from "../protocol/suggestion";
import { stopRulesAt } from "./stopRules";

export function polish(model: ModelText, cursor: Cursor): Suggestion | { reason: FilterReason } {
  const text = model.text.slice(0, stopRulesAt(cursor)(model.text)).trimEnd();
  if (text === "") return { reason: "blank" };
  const rest = /^[^\r\n]*/.exec(cursor.after)?.[0] ?? "";
  return { text, replaceAfter: text.endsWith(rest) ? rest.length : 0 };
}
