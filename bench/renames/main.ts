// `npm run bench:renames`: types a new name over real bindings, takes every offer, and compares with a judge's rename.
import { realpathSync } from "node:fs";
import path from "node:path";
import { Command } from "commander";
import { runScript } from "../../scripts/runScript";
import { seededRandom } from "../../src/decoding/random";
import { textWith } from "../../src/protocol/edits";
import { wordOffsets } from "../../src/text/codeTokens";
import { modelFreeUser } from "../../test/fixtures/modelFree";
import { IS_SCRIPT } from "../../test/fixtures/typeScriptService";
import { isOnTheWay } from "../../test/nextEdit/editCases";
import { print } from "../commonFlags";
import { loadCorpus, unpacked, type SourceFile } from "../corpus";
import { progress } from "../setup";
import { jediTrials } from "./jediJudge";
import { newNameFor, type Trial } from "./trial";
import { typeScriptTrials } from "./typeScriptJudge";

/** The queries were tuned on none of these. */
const PACKAGES = [
  ["ajv@8.17.1", "lib"],
  ["@trpc/server@10.45.2", "src"],
  ["svelte@4.2.19", "src"],
  ["packaging==24.2", ""],
  ["starlette==0.41.3", ""],
  ["urllib3==2.3.0", ""],
];

type Side = "draftline" | "rechecked" | "baseline";
type Texts = Record<string, string>;
type Outcome = Pick<Trial, "kind" | "isAtUse"> & Record<Side, { harmless: boolean; complete: boolean }>;

runScript(async () => {
  const flags = new Command("npm run bench:renames --")
    .option("--corpus <directory>", "a project in TypeScript, JavaScript or Python; by default six pinned packages")
    .option("--count <number>", "how many bindings", Number, 1200)
    .option("--seed <number>", "picks the bindings", Number, 1)
    .option("--show", "print each difference from the judge to standard error")
    .option("--json", "print the results as JSON")
    .parse()
    .opts();
  const roots = flags.corpus
    ? [[path.basename(flags.corpus), path.resolve(process.env.INIT_CWD ?? ".", flags.corpus)]]
    : PACKAGES.map(([spec, folder]) => [spec, path.join(unpacked(spec), folder)]);
  const byPackage: Record<string, Outcome[]> = {};
  for (const [name, root] of roots) {
    const files = loadCorpus(root);
    const trials = trialsIn(realpathSync(root), files, Math.ceil(flags.count / roots.length), flags.seed);
    progress(`${name}: ${trials.length} bindings`);
    byPackage[name] = [];
    for (const trial of trials) byPackage[name].push(await outcomeOf(trial, files, flags.show));
  }
  const all = Object.values(byPackage).flat();
  if (all.length === 0)
    throw new Error("No binding was found. Name a folder with TypeScript, JavaScript or Python files.");
  const groups = {
    ...Object.fromEntries(
      ["local", "parameter", "topLevel"].map((kind) => [kind, all.filter((each) => each.kind === kind)]),
    ),
    atDefinition: all.filter(({ isAtUse }) => !isAtUse),
    atUse: all.filter(({ isAtUse }) => isAtUse),
  };
  const table = (lists: Record<string, Outcome[]>) => ({
    sides: Object.fromEntries(Object.entries(lists).map(([name, outcomes]) => [name, sharesOf(outcomes, "draftline")])),
  });
  const sides = {
    draftline: sharesOf(all, "draftline"),
    rechecked: sharesOf(all, "rechecked"),
    baseline: sharesOf(all, "baseline"),
  };
  const { harmless, complete } = sides.draftline;
  const ratios = {
    harmless,
    complete,
    harmlessRechecked: sides.rechecked.harmless,
    completeRechecked: sides.rechecked.complete,
  };
  print({ packages: table(byPackage), kinds: table(groups), all: { sides }, ratios }, flags);
});

/** Each judge gets its language's share of the files. */
function trialsIn(root: string, files: readonly SourceFile[], count: number, seed: number): Trial[] {
  const scripts = files.filter((file) => IS_SCRIPT.test(file.path)).length;
  const python = files.filter((file) => file.path.endsWith(".py")).length;
  const forPython = python === 0 ? 0 : Math.round((count * python) / (python + scripts));
  return [
    ...(scripts > 0 ? typeScriptTrials(files, count - forPython, seededRandom(seed)) : []),
    ...(forPython > 0 ? jediTrials(root, files, forPython, seed) : []),
  ];
}

async function outcomeOf(trial: Trial, files: readonly SourceFile[], shows: boolean): Promise<Outcome> {
  await using user = modelFreeUser(files);
  const textsNow = (): Texts => Object.fromEntries(files.map((file) => [file.path, user.textOf(file.path)]));
  const original = textsNow();
  user.open(trial.path);
  user.typeOver(trial.start, trial.end, trial.typed);
  const typed = textsNow();
  await user.takeAll();
  const firstAnswer = { ...original, ...trial.renamed };
  const secondAnswer = { ...firstAnswer, ...trial.rechecked };
  const judged = (texts: Texts, wanted: Texts) => ({
    harmless: files.every(
      ({ path: each }) => texts[each] === typed[each] || isOnTheWay(typed[each], texts[each], wanted[each]),
    ),
    complete: files.every(({ path: each }) => texts[each] === wanted[each]),
  });
  const draftline = judged(textsNow(), firstAnswer);
  const rechecked = judged(textsNow(), secondAnswer);
  if (shows && !rechecked.complete)
    show(trial, original, textsNow(), secondAnswer, rechecked.harmless ? await user.nextEdits.explain() : "HARM");
  const baseline = judged({ ...typed, [trial.path]: bySpelling(typed[trial.path], trial.name) }, firstAnswer);
  return { kind: trial.kind, isAtUse: trial.isAtUse, draftline, rechecked, baseline };
}

/** The baseline: Replace All, for whole words, in the one file. */
function bySpelling(text: string, name: string): string {
  return textWith(
    text,
    wordOffsets(text, name).map((start) => ({ start, end: start + name.length, text: newNameFor(name) })),
  );
}

function show(
  { path: file, start, name, kind, isAtUse }: Trial,
  original: Texts,
  ours: Texts,
  wanted: Texts,
  reason: string,
): void {
  const line = original[file].slice(0, start).split("\n").length;
  console.error(`${file}:${line} ${kind} ${name}${isAtUse ? ", from a use" : ""}. ${reason}`);
  const differences = Object.keys(ours).flatMap((each) => {
    const judges = wanted[each].split("\n");
    return ours[each]
      .split("\n")
      .flatMap((own, i) =>
        own === judges[i] ? [] : `  ${each}:${i + 1} ${own.trim()}  |  judge: ${judges[i]?.trim()}`,
      );
  });
  console.error(differences.slice(0, 3).join("\n"));
}

function sharesOf(outcomes: readonly Outcome[], side: Side) {
  const share = (measure: "harmless" | "complete"): number =>
    outcomes.filter((each) => each[side][measure]).length / outcomes.length;
  return { bindings: outcomes.length, harmless: share("harmless"), complete: share("complete") };
}
