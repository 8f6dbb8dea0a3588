// How long a prediction by example takes in a long file, beside a keystroke that the draft answers.
import { loadCorpus } from "../corpus";
import { placeOf, sessionOn, type Engine } from "../draftlineSide";
import { typeBack } from "../keystrokes";
import { percentile, progress } from "../setup";
import { pickSites } from "../sites";
import { editorOn } from "./editor";
import { replay } from "./replay";
import { Script } from "./script";

export async function benchLatency(engine: Engine, scripts: readonly Script[], seed: number) {
  progress("latency");
  const corpus = loadCorpus();
  const filler = corpus.flatMap(({ text }) => text.split(/(?<=\n)/));
  const padded = scripts.map(({ path, before, after }) => {
    const missing = Math.max(0, LINES - before.split("\n").length);
    const head = filler.slice(0, missing / 2).join("");
    const tail = filler.slice(missing / 2, missing).join("");
    return new Script(path, head + before + tail, head + after + tail);
  });
  await using editor = await editorOn(engine, {});
  await replay(padded, editor.predictor);
  const waits = editor.waitsMs;

  const { session, moveTo, suggest } = await sessionOn(engine, {}, { answerFrom: "draft" });
  const keys: number[] = [];
  for (const site of pickSites(corpus, SITES, seed)) {
    for (const state of typeBack(site, seed)) {
      if (state.key === "jump") await (moveTo(...placeOf(state)), session.suggestions.rest());
      const startedAt = performance.now();
      if ((await suggest(...placeOf(state))).completion) keys.push(performance.now() - startedAt);
    }
  }
  await session.close();
  const exampleP50Ms = percentile(waits, 0.5);
  const keystrokeP90Ms = percentile(keys, 0.9);
  return {
    predictions: waits.length,
    exampleP50Ms,
    exampleP90Ms: percentile(waits, 0.9),
    keystrokes: keys.length,
    keystrokeP90Ms,
    exampleVsKeystroke: exampleP50Ms / keystrokeP90Ms,
  };
}

const LINES = 5000;
const SITES = 9;
