// Reads suggestion cases, and plays a model's text through the stop rules and filters as the product does.
import type { Cursor, ModelText } from "../../src/protocol/suggestion";
import { polish } from "../../src/text/polish";
import { stopRulesAt } from "../../src/text/stopRules";

/** The document once the suggestion is accepted, or null when there is none. */
export function documentAfterTab(model: ModelText, cursor: Cursor, tokenLength = 1): string | null {
  const result = polish(streamed(model, cursor, tokenLength), cursor);
  return "reason" in result ? null : cursor.before + result.text + cursor.after.slice(result.replaceAfter);
}

/** What the engine returns when the text arrives `tokenLength` UTF-16 units at a time. */
export function streamed(model: ModelText, cursor: Cursor, tokenLength = 1): ModelText {
  const stopAt = stopRulesAt(cursor);
  for (let length = tokenLength; length < model.text.length + tokenLength; length += tokenLength) {
    const keep = stopAt(model.text.slice(0, length));
    if (keep !== undefined) return { text: model.text.slice(0, keep) };
  }
  return model;
}

export interface Case {
  readonly id: string;
  readonly cursor: Cursor;
  readonly model: ModelText;
  /** The expected document, then any others that will do. */
  readonly accepted: readonly (string | null)[];
}

export function parseCases(jsonl: string): Case[] {
  const lines = jsonl.replace(/^\uFEFF/, "").split("\n");
  const cases = lines.flatMap((line, index) => (line.trim() === "" ? [] : [parseCase(line, `line ${index + 1}`)]));
  if (cases.length === 0) throw new Error("it holds no cases.");
  return cases;
}

function parseCase(line: string, place: string): Case {
  let fields: Record<string, unknown>;
  try {
    fields = { ...(JSON.parse(line) as object) };
  } catch (cause) {
    throw new Error(`${place} is not JSON; each line must be one case.`, { cause });
  }
  const text = (name: string, fallback?: string): string => {
    const value = fields[name] ?? fallback;
    if (typeof value !== "string") throw new Error(`${place} needs "${name}" to be a string.`);
    return value;
  };
  const cursor = { languageId: text("language", ""), before: text("before"), after: text("after") };
  const broken = fields.broken_off_before === undefined ? {} : { brokenOffBefore: text("broken_off_before") };
  const accepted = [fields.expect_document, ...[fields.also_ok ?? []].flat()];
  if (!accepted.every((document) => document === null || typeof document === "string")) {
    throw new Error(`${place} needs "expect_document", and each of "also_ok", to be a string or null.`);
  }
  const id = typeof fields.id === "string" ? fields.id : place;
  return { id, cursor, model: { text: text("raw"), ...broken }, accepted };
}
