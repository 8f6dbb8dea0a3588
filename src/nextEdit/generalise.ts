// The rules that an example may be an instance of, from the literal to the loose. Evidence chooses among them later.
import type { Example } from "./history";
import { itemRule } from "./itemRule";
import { linesOf } from "../text/lines";
import { capitalised, partsOf, renameWithin } from "./names";
import { blockAt, blockOf, rewrite, type Rule } from "./rule";
import { templateOf, type ChangedPhrase } from "./template";
import { depthChange, differences, isWord, type Difference } from "../text/codeTokens";

export function rulesOf(example: Example): Rule[] {
  // Changing a duplicated line is how the user writes a new line, so it gives no rule.
  const framings = example.before && [example.above, example.below].includes(example.before) ? [] : framingsOf(example);
  const rules = known.get(example) ?? framings.flatMap(([before, after]) => generalise(before, after));
  known.set(example, rules);
  return rules;
}

/** Added lines have no old text, so they count as a change of the line above, or of the one below. */
export function framingsOf({ before, after, above, below }: Example): [before: string, after: string][] {
  if (before !== "") return [[before, after]];
  const framings: [string, string][] = [
    [above, above + after],
    [below, after + below],
  ];
  return framings.filter(([line]) => line.trim() !== "");
}

const known = new WeakMap<Example, Rule[]>();

function generalise(oldText: string, newText: string): Rule[] {
  const block = blockOf(oldText);
  const before = [...block.tokens];
  const after = [...blockAt(newText, block.indent).tokens];
  const lineCount = Math.max(linesOf(oldText).length, linesOf(newText).length);
  if (lineCount > MAX_LINES || Math.max(before.length, after.length) > MAX_TOKENS) return [];
  const all = alignedDifferences(before, after);
  const line = { before, after, differences: all, from: 0, to: before.length };
  const wholes = [templateOf(line, "phrase"), templateOf({ ...line, anchors: new Set() }, "shape")];
  const firstWord = before.findIndex(isWord);
  wholes.push(templateOf({ ...line, anchors: new Set([firstWord]) }, "shape"));
  if (lineCount === 1) wholes.push(itemRule(before, after));
  const exact = wholes.filter((rule) => rule && rewrite(rule, block) === newText);
  if (lineCount === 1 && newText === "") return [...exact, removalOfCalls(before)].filter((rule) => rule !== undefined);
  const parts = lineCount > 1 ? [] : groupsOf(line).flatMap((group) => partRules({ ...line, differences: group }));
  return [...exact, ...parts].filter((rule) => rule !== undefined);
}

/** Removes any line that is a call of the same function, whatever its arguments. */
function removalOfCalls(line: readonly string[]): Rule | undefined {
  const head = line.slice(0, line.indexOf("(") + 1).join("");
  if (!/^[\w.:>-]+\($/.test(head)) return undefined;
  return {
    key: `remove ${head}`,
    kind: "phrase",
    lineCount: 1,
    needles: [head],
    literalChars: head.length,
    replacements: (tokens) => {
      const open = tokens.indexOf("(");
      const rest = tokens.slice(bracketsAround(tokens, open + 1, open + 1)[1] + 1).join("");
      return tokens.join("").startsWith(head) && /^;?\s*$/.test(rest) ? [{ from: 0, to: tokens.length, text: "" }] : [];
    },
  };
}

/** Lines that are only added are one insertion, however much they resemble their neighbour. */
function alignedDifferences(before: string[], after: string[]): Difference[] {
  const old = before.join("");
  const fresh = after.join("");
  const added = after.length - before.length;
  const at = fresh.startsWith(old) ? before.length : fresh.endsWith(`\n${old}`) ? 1 : undefined;
  return at === undefined ? differences(before, after) : [{ from: at, to: at, newFrom: at, newTo: at + added }];
}

/**
 * The groups to make rules from: all the changes together, and each single change whose brackets and quotes balance.
 */
function groupsOf({ before, after, differences: all }: ChangedPhrase): (readonly Difference[])[] {
  const balance = (tokens: string[]): string =>
    `${tokens.reduce((sum, token) => sum + depthChange(token), 0)} ${[..."'\"`"].map((quote) => tokens.filter((token) => token === quote).length % 2).join()}`;
  const standsAlone = ({ from, to, newFrom, newTo }: Difference): boolean =>
    balance(before.slice(from, to)) === balance(after.slice(newFrom, newTo));
  return [all, ...(all.length > 1 && all.length <= MAX_PARTS ? all.filter(standsAlone).map((each) => [each]) : [])];
}

function partRules(line: ChangedPhrase): (Rule | undefined)[] {
  const { before, after, differences: group } = line;
  const first = group[0];
  const last = group.at(-1);
  if (!first || !last) return [];
  const old = before[first.from] ?? "";
  const fresh = after[first.newFrom] ?? "";
  const isSwap = group.length === 1 && first.to - first.from === 1 && first.newTo - first.newFrom === 1;
  const renames = isSwap && isName(old) && isName(fresh) ? renameRules(old, fresh) : [];

  const within = (from: number, to: number, anchors?: number[], kind: Rule["kind"] = "phrase"): Rule | undefined =>
    from < 0 || to > before.length || to === from
      ? undefined
      : templateOf({ ...line, from, to, anchors: anchors && new Set(anchors) }, kind);
  const left = before.findLastIndex((token, i) => i < first.from && isWord(token));
  const right = before.findIndex((token, i) => i >= last.to && isWord(token));
  const [open, close] = bracketsAround(before, first.from, last.to);
  const callee = before.findLastIndex((token, i) => i < open && isWord(token));
  const from = first.from;
  const to = last.to;
  const addsArgument =
    from === to && before[open] === "(" && callee === open - 1 && after.slice(first.newFrom, first.newTo).includes(",");
  return [
    ...(renames.length > 0 ? renames : [within(from, to)]),
    // A hole needs a token on either side, or nothing would say where it ends.
    ...(renames.length > 0 ? [] : [within(from, to, []), within(from - 1, to + 1, [from - 1, to])]),
    within(left, Math.min(to + 1, before.length), [left, to]),
    right < 0 ? undefined : within(from - 1, right + 1, [from - 1, right]),
    within(callee, close + 1, [callee], addsArgument ? "argument" : "phrase"),
  ];
}

/**
 * The indices of the innermost brackets around `from..to`. `open` is -1 if there are none, and `close` is the line's
 * end if the bracket stays open.
 */
function bracketsAround(tokens: readonly string[], from: number, to: number): [open: number, close: number] {
  let open = from - 1;
  let close = to;
  for (let depth = 0; open >= 0 && (depth += depthChange(tokens[open])) <= 0;) open--;
  for (let depth = 0; close < tokens.length - 1 && (depth += depthChange(tokens[close])) >= 0;) close++;
  return [open, close];
}

function renameRules(old: string, fresh: string): Rule[] {
  const from = partsOf(old);
  const to = partsOf(fresh);
  const onlyOld = from.filter((part) => !to.includes(part));
  const onlyNew = to.filter((part) => !from.includes(part));
  const respelling = (was: string[], now: string[]): Rule[] => {
    const [stem = ""] = was.toSorted((a, b) => b.length - a.length);
    const rename = (name: string): string => (name === old ? fresh : renameWithin(name, was, now));
    const isNew = (name: string): boolean => to.length > from.length && renameWithin(name, now, ["?"]) !== name;
    const needles = [stem, capitalised(stem), stem.toUpperCase()];
    const rule = renaming("respell", `${was.join()} ${now.join()}`, needles, (name) =>
      isNew(name) ? name : rename(name),
    );
    return stem.length < 3 || now.length === 0 ? [] : [{ ...rule, literalChars: was.join("").length }];
  };
  const renaming = (kind: Rule["kind"], key: string, needles: string[], rename: (name: string) => string): Rule => ({
    key: `${kind} ${key}`,
    kind,
    lineCount: 1,
    needles,
    literalChars: old.length,
    renames: [old, fresh],
    replacements: (tokens) =>
      tokens.flatMap((token, i) => {
        const text = needles.some((needle) => token.includes(needle)) ? rename(token) : token;
        return text === token ? [] : { from: i, to: i + 1, text };
      }),
  });
  return [
    renaming("rename", `${old} ${fresh}`, [old], (name) => (name === old ? fresh : name)),
    ...respelling(from, to),
    ...(onlyOld.length < from.length ? respelling(onlyOld, onlyNew) : []),
  ];
}

const isName = (token: string): boolean => isWord(token) && !/^\d/.test(token);

const MAX_LINES = 4;
const MAX_TOKENS = 120;
const MAX_PARTS = 4;
