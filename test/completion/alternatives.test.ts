// The explicit trigger, on a toy target that has several good answers.
import { expect, test } from "vitest";
import { snapshotOf } from "../../src/completion/anchor";
import { DEFAULT_OPTIONS } from "../../src/completion/answer";
import { Completer } from "../../src/completion/completer";
import { END, MIDDLE, NEVER, rowOf, toyDecoder } from "../fixtures/toy";

const OPTIONS = { ...DEFAULT_OPTIONS, idleWork: false, deadlineMs: undefined };
const at = (text) => snapshotOf({ uri: "a", path: "a.js", languageId: "javascript" }, text, text.length);
const choosing = (odds) => (context) =>
  rowOf(context.at(-1) === MIDDLE ? odds.map((p, i) => [97 + i, p]) : [[context.at(-1) === 59 ? END : 59, 1]]);

test("the target gives three different answers where the automatic request was unsure, and any can be typed through", async () => {
  const { decoder, evaluated } = toyDecoder(choosing([0.3, 0.25, 0.25, 0.2]), choosing([1]));
  const completer = new Completer(decoder);
  expect((await completer.suggest(at(""), { ...OPTIONS, answerFrom: "target", speculation: "off" })).reason).toBe(
    "unsure",
  );
  const answers = await completer.suggestDeeply(at(""), { ...OPTIONS, speculation: "off" }, NEVER);
  const texts = answers.map(({ suggestion }) => suggestion.text);
  expect([texts[0], new Set(texts).size, evaluated("draft")]).toEqual(["a;", 3, 0]);
  expect(await completer.suggest(at(texts[2][0]), OPTIONS)).toEqual({
    suggestion: { text: ";", replaceAfter: 0 },
    answeredBy: "target",
  });
});

test("a target that is sure gives one", async () => {
  const completer = new Completer(toyDecoder(choosing([1])).decoder);
  expect(await completer.suggestDeeply(at(""), OPTIONS, NEVER)).toHaveLength(1);
});
