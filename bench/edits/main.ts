// `npm run bench:edits`: predicts the edits between two versions of a project. See docs/performance.md.
import { Command, Option } from "commander";
import { runScript } from "../../scripts/runScript";
import { print, setUpEngine, withModelFlags } from "../commonFlags";
import { loadCorpus, packageSources } from "../corpus";
import { startEngine } from "../draftlineSide";
import { progress } from "../setup";
import { editorOn } from "./editor";
import { benchLatency } from "./latency";
import { baseline, replay, type Tally } from "./replay";
import { scriptsBetween } from "./script";

const RELEASES = [
  ["immer@9.0.21", "immer@10.0.0", "src", "typescript"],
  ["node-gyp@11.0.0", "node-gyp@11.1.0", "gyp/pylib", "python"],
  ["sharp@0.33.5", "sharp@0.34.0", "src", "cpp"],
];

runScript(async () => {
  const flags = withModelFlags(new Command("npm run bench:edits --"))
    .option("--before <directory>", "a project; by default releases of three pinned packages")
    .option("--after <directory>", "a later version of it")
    .addOption(new Option("--only <parts...>").choices(["replay", "latency"]))
    .addOption(new Option("--answer-from <model>", "which model judges").choices(["auto", "draft", "target"]))
    .parse()
    .opts();
  if (!flags.before !== !flags.after) throw new Error("Give both --before and --after, or neither.");
  const versions = flags.before
    ? [[loadCorpus(flags.before), loadCorpus(flags.after)]]
    : RELEASES.map(([before, after, ...rest]) => [before, after].map((spec) => packageSources(spec, ...rest)));
  const projects = () => versions.map(([before, after]) => scriptsBetween(before, after));
  if (!projects().some((scripts) => scripts.some(({ steps }) => steps.length > 0)))
    throw new Error("No source file that both versions have differs. Name the two folders that correspond.");

  const { machine, engine: models } = await setUpEngine(flags);
  using engine = await startEngine(models);
  const isWanted = (part: string): boolean => flags.only?.includes(part) ?? true;
  const tallies: Record<string, Tally[]> = { baseline: [] };
  for (const scripts of projects()) tallies.baseline.push(await replay(scripts, baseline));
  for (const [i, scripts] of (isWanted("replay") ? projects() : []).entries()) {
    progress(`project ${i + 1} of ${versions.length}`);
    await using editor = await editorOn(engine, { editPauseMs: 0 }, { answerFrom: flags.answerFrom });
    (tallies.draftline ??= []).push(await replay(scripts, editor.predictor));
  }
  const latency = isWanted("latency") ? await benchLatency(engine, projects().flat(), flags.seed) : undefined;

  const figuresOf = (pick: (all: Tally[]) => Tally[]) =>
    Object.fromEntries(Object.entries(tallies).map(([side, all]) => [side, sharesOf(pick(all))]));
  const sides = figuresOf((all) => all);
  const each = RELEASES.map(([, name], i) => [name, { sides: figuresOf((all) => all.slice(i, i + 1)) }]);
  const { precision, predicted, falseAlarms } = sides.draftline ?? {};
  const recallVsBaseline = predicted / sides.baseline.predicted;
  const parts = { ...(!flags.before && Object.fromEntries(each)), all: { sides }, latency };
  print({ machine, ...parts, precision, recallVsBaseline, falseAlarms }, flags);
});

function sharesOf(tallies: Tally[]) {
  const total = (count: keyof Tally): number => tallies.reduce((sum, tally) => sum + tally[count], 0);
  return {
    edits: total("edits"),
    files: total("files"),
    shown: total("shown"),
    predicted: total("predicted"),
    precision: total("right") / total("shown"),
    recall: total("predicted") / total("edits"),
    falseAlarms: total("falseAlarms") / total("files"),
    shownAfterLastEdit: total("shownAfterLastEdit") / total("files"),
  };
}
