// Compiles an ignore file's rules once, in groups that are small enough not to hold up a key.
import type { Ignore } from "ignore";
import QuickLRU from "quick-lru";
import { inSlice } from "../../time/slices";

export interface RuleGroup {
  /** Neither is true if no rule of the group matches. */
  test(path: string): { readonly ignored: boolean; readonly unignored: boolean };
  /** The same rules, followed by a rule that lets in every folder at this depth. */
  lettingInFolders(depth: number): RuleGroup;
}

/** In the file's order, so a later group overrules an earlier one. */
export function compiledRules(text: string, ignoresCase: boolean): Promise<RuleGroup[]> {
  const key = `${ignoresCase} ${text}`;
  const groups = compiled.get(key) ?? compile(text, ignoresCase);
  compiled.set(key, groups);
  return groups;
}

async function compile(text: string, ignoresCase: boolean): Promise<RuleGroup[]> {
  const { default: ignore } = await import("ignore");
  const noRules = (): Ignore => ignore({ ignorecase: ignoresCase, allowRelativePaths: true });
  const groupOf = (rules: Ignore): RuleGroup => ({
    test: (path) => rules.test(path),
    lettingInFolders: (depth) => groupOf(noRules().add([rules, `!/${"*/".repeat(depth)}`])),
  });
  const lines = text.split(/\r?\n/);
  const groups: RuleGroup[] = [];
  for (let start = 0; start < lines.length; start += RULES_PER_GROUP) {
    const groupText = lines.slice(start, start + RULES_PER_GROUP).join("\n");
    groups.push(await inSlice(() => groupOf(noRules().add(groupText))));
  }
  return groups;
}

const RULES_PER_GROUP = 25;
const compiled = new QuickLRU<string, Promise<RuleGroup[]>>({ maxSize: 128 });
