// The explicit trigger, on a toy target that has several good answers.
import { expect, test } from "vitest";
import { readySession } from "../fixtures/session";
import { END, MIDDLE, rowOf, toyDecoder } from "../fixtures/toy";

const choosing = (odds) => (context) =>
  rowOf(context.at(-1) === MIDDLE ? odds.map((p, i) => [97 + i, p]) : [[context.at(-1) === 59 ? END : 59, 1]]);

test("the target gives three different answers where the automatic request was unsure, and any can be typed through", async () => {
  const { decoder, evaluated } = toyDecoder(choosing([0.3, 0.25, 0.25, 0.2]), choosing([1]));
  const user = await readySession(
    { answerFrom: "target", speculation: "off" },
    { backend: decoder, tuning: { idleWork: false } },
  );
  const document = user.open("a.js");
  expect((await user.ask()).reason).toBe("unsure");
  const answers = await user.session.suggestions.at({ document, offset: 0, isExplicit: true });
  const texts = answers.map(({ suggestion }) => suggestion.text);
  expect([texts[0], new Set(texts).size, evaluated("draft")]).toEqual(["a;", 3, 0]);
  expect(await user.type(texts[2][0])).toEqual({ suggestion: { text: ";", replaceAfter: 0 }, answeredBy: "target" });
});

test("a target that is sure gives one", async () => {
  const user = await readySession({}, { backend: toyDecoder(choosing([1])).decoder });
  expect(await user.session.suggestions.at({ document: user.open("a.js"), offset: 0, isExplicit: true })).toHaveLength(
    1,
  );
});
