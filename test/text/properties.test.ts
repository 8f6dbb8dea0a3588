// What holds for any text at any cursor.
import fc from "fast-check";
import { expect, test } from "vitest";
import { polish } from "../../src/text/polish";
import { isOneLine, stopRulesAt } from "../../src/text/stopRules";
import { streamed } from "./cases";

const SETTINGS = { seed: 20, numRuns: 1500 };
// prettier-ignore
const PIECES = [
  "a", "go", "end", "else", "if ", "0", " ", " ", "\n", "\n", "\n  ", "\n    ", "\n\t", "(", ")", ")", "[", "]", "{", "}",
  '"', "'", "`", '"""', "/", "//", "/*", "*/", "#", "\\", ";", ",", ":", ".", " + ", "<b>", "</b>", "🎉",
];
const JUNK = ["<|endoftext|>", "```", "```js\n", "\uFFFD", "\r\n", "go()\n".repeat(9), "ab, ".repeat(12)];
JUNK.push("[SUFFIX]", "<PRE>", "\n} else {", ").a(", Array.from({ length: 14 }, (_, n) => `a${n}`).join("\n"));

const source = (pieces: string[], maxLength: number): fc.Arbitrary<string> =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));
const texts = source([...PIECES, ...JUNK], 14);
const cursors = fc.record({
  languageId: fc.constantFrom("typescript", "python", "rust", "go", "ruby", "html", "markdown", "unheard-of"),
  before: source(PIECES, 8),
  after: source(PIECES, 5),
});
const models = fc.record({ text: texts, brokenOffBefore: fc.constantFrom(undefined, "", "a", " ", "\n") });

test("stopping while decoding gives the same suggestion as polishing the whole text", () => {
  const shown = (result: ReturnType<typeof polish>): unknown => ("reason" in result ? null : result);
  fc.assert(
    fc.property(models, cursors, fc.integer({ min: 1, max: 6 }), (model, cursor, tokenLength) => {
      expect(shown(polish(streamed(model, cursor, tokenLength), cursor))).toEqual(shown(polish(model, cursor)));
    }),
    SETTINGS,
  );
});

test("a stop is never taken back by more text", () => {
  fc.assert(
    fc.property(texts, texts, cursors, (text, more, cursor) => {
      const stopAt = stopRulesAt(cursor);
      const keep = stopAt(text);
      if (keep === undefined) return;
      expect(keep).toBeLessThanOrEqual(text.length);
      expect(stopAt(text + more)).toBe(keep);
    }),
    SETTINGS,
  );
});

test("a suggestion is one that VS Code will show, and is made of whole characters", () => {
  fc.assert(
    fc.property(models, cursors, (model, cursor) => {
      const result = polish(model, cursor);
      if ("reason" in result) return;
      const replaced = cursor.after.slice(0, result.replaceAfter);
      let found = 0;
      for (const unit of result.text.split("")) if (unit === replaced[found]) found++;
      expect(found).toBe(result.replaceAfter);
      expect(replaced).not.toContain("\n");
      expect(result.text.trim()).not.toBe("");
      expect(result.text).not.toMatch(/[\r\uFFFD\p{Surrogate}]|\n[ \t]*$/u);
      if (isOneLine(cursor)) expect(result.text).not.toContain("\n");
    }),
    SETTINGS,
  );
});

test("a CRLF document gets the same suggestion, with its own line ends", () => {
  const crlf = (text: string): string => text.replaceAll("\n", "\r\n");
  fc.assert(
    fc.property(models, cursors, (model, { languageId, before, after }) => {
      const plain = polish(model, { languageId, before, after: `${after}\n` });
      const result = polish(model, { languageId, before: crlf(before), after: crlf(`${after}\n`) });
      expect(result).toEqual("reason" in plain ? plain : { ...plain, text: crlf(plain.text) });
    }),
    SETTINGS,
  );
});

test("any part of a call, broken off or not, leaves the editor's brackets balanced", () => {
  const { call } = fc.letrec<{ call: string }>((tie) => ({
    call: fc
      .array(fc.oneof({ maxDepth: 3 }, fc.constantFrom("a", "size", '")"'), tie("call")), { maxLength: 3 })
      .map((parts) => `f(${parts.join(", ")})`),
  }));
  const depth = (code: string): number => {
    const bare = code.replaceAll('")"', "");
    return bare.split("(").length - bare.split(")").length;
  };
  fc.assert(
    fc.property(call, fc.nat(), fc.nat(), (code, first, second) => {
      const typed = first % code.length;
      const end = typed + (second % (code.length - typed + 1));
      const before = code.slice(0, typed);
      fc.pre(before.split('"').length % 2 === 1);
      const after = ")".repeat(depth(before));
      const model = { text: code.slice(typed, end), brokenOffBefore: end < code.length ? code[end] : undefined };
      const result = polish(model, { languageId: "python", before, after });
      if ("text" in result) expect(depth(before + result.text + after.slice(result.replaceAfter))).toBe(0);
    }),
    SETTINGS,
  );
});
