// What a change to a function's parameters means for its calls.
import { signatureOf } from "./declarations";
import { blockOf, type Rule } from "./rule";
import { templateOf } from "./template";
import { differences } from "../text/codeTokens";

/** Empty unless the line is a definition whose parameters were added, removed or reordered. */
export function callRules(before: string, after: string): Rule[] {
  const old = signatureOf(before);
  const fresh = signatureOf(after);
  if (!old?.isClosed || !fresh?.isClosed || old.name !== fresh.name) return [];
  const needed = fresh.parameters.filter(
    (each) => !each.isOptional || old.parameters.some(({ name }) => name === each.name),
  );
  const had = old.parameters.map(({ name }) => name);
  const has = needed.map(({ name }) => name);
  const isRename = had.length === has.length && has.some((name) => !had.includes(name));
  if (isRename || had.join() === has.join()) return [];
  const call = [...blockOf(`${old.name}(${had.join(", ")})`).tokens];
  const changed = [...blockOf(`${old.name}(${has.join(", ")})`).tokens];
  const stretch = { before: call, after: changed, differences: differences(call, changed), from: 1, to: call.length };
  const rule = templateOf({ ...stretch, anchors: new Set([1]) }, "call");
  return rule ? [rule] : [];
}
