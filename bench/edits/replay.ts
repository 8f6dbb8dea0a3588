// Makes each edit of a project in order, asks for a prediction after it, and counts what comes of that.
import { changesBetween } from "../../src/text/codeTokens";
import { tabsBeside, type Script, type Step } from "./script";

/** Gives the text that each file would have after the prediction. */
export type Predictor = (
  script: Script,
  step: Step,
  tabs: Script[],
  project?: readonly Script[],
) => Promise<{ path: string; text: string }[] | undefined>;

export interface Tally {
  edits: number;
  files: number;
  shown: number;
  right: number;
  /** An edit counts once, however often it was predicted. */
  predicted: number;
  /** Any prediction after a file's last edit, except a right one in another file. */
  falseAlarms: number;
  shownAfterLastEdit: number;
}

export async function replay(scripts: readonly Script[], predictor: Predictor): Promise<Tally> {
  const tally = { edits: 0, files: 0, shown: 0, right: 0, predicted: 0, falseAlarms: 0, shownAfterLastEdit: 0 };
  const predicted = new Set<Step>();
  for (const script of scripts) {
    const steps = script.steps.filter(({ isDone }) => !isDone);
    for (const step of steps) {
      const prediction = await predictor(script, step, tabsBeside(script, scripts), scripts);
      const made = prediction?.map(({ path, text }) => scripts.find((each) => each.path === path).stepsGiving(text));
      const match = made?.every(Boolean) ? made.flat() : undefined;
      const isLast = step === steps.at(-1);
      for (const each of match ?? []) predicted.add(each);
      tally.edits++;
      tally.files += Number(isLast);
      tally.shown += Number(!!prediction);
      tally.right += Number(!!match);
      tally.shownAfterLastEdit += Number(isLast && !!prediction);
      tally.falseAlarms += Number(isLast && !!prediction && !match);
    }
  }
  return { ...tally, predicted: predicted.size };
}

/** Repeats the last replacement, from its first changed token to its last, all through the next line that has that text. */
export const baseline: Predictor = async (script, step) => {
  const edit = script.editFor(step);
  const lineEnd = script.offsetOf(step) + step.after.length;
  script.finish(step);
  const changes = edit.removedLength + edit.text.length < 2000 ? changesBetween(step.before, step.after) : [];
  if (changes.length === 0) return undefined;
  // The same replacement made twice in a line is one replacement.
  const removed = changes.map(({ start, end }) => step.before.slice(start, end));
  const isRepeat = changes.every(({ text }, i) => text === changes[0].text && removed[i] === removed[0]);
  const start = changes[0].start;
  const end = changes.at(-1).end;
  const old = isRepeat ? removed[0] : step.before.slice(start, end);
  const fresh = isRepeat ? changes[0].text : step.after.slice(start, step.after.length - (step.before.length - end));
  if (old.trim() === "") return undefined;
  const escaped = old.replace(/[^\w\s]/g, "\\$&");
  // eslint-disable-next-line no-restricted-syntax -- It is a literal text between two word boundaries.
  const pattern = new RegExp(`${/^\w/.test(old) ? "\\b" : ""}${escaped}${/\w$/.test(old) ? "\\b" : ""}`, "g");
  const rest = script.text.slice(lineEnd);
  const at = rest.search(pattern);
  if (at < 0) return undefined;
  const stop = rest.indexOf("\n", at + old.length - 1) + 1;
  const text = script.text.slice(0, lineEnd) + rest.slice(0, stop).replace(pattern, () => fresh) + rest.slice(stop);
  return [{ path: script.path, text }];
};
