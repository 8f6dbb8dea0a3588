// Makes a commit message look like the repository's recent ones. Shown those messages, a small model would copy them.

/** The first lines of the messages that a person wrote, and not Git, the newest first. */
export function subjectsOf(messages: readonly string[]): string[] {
  return messages
    .map((message) => message.split(/[\r\n]/, 1)[0]?.trim() ?? "")
    .filter((subject) => subject !== "" && subject.length <= MAX_SUBJECT_CHARS && !BY_GIT.test(subject));
}

/** `changes` is the digest of the diff, in which each file's part begins with its path. */
export function inStyleOf(subjects: readonly string[], message: string, changes: string): string {
  const recent = subjects.map(partsOf);
  const { type, scope, mark, words } = partsOf(message);
  if (recent.length === 0 || words === "") return message;
  const isUsual = (test: (each: Parts) => unknown): boolean => recent.filter(test).length > recent.length / 2;
  const recase = isUsual((each) => /^\p{Ll}/u.test(each.words)) ? "toLowerCase" : "toUpperCase";
  const worded = isUsual((each) => NARRATED.test(each.words)) ? words : words.replace(NARRATED, imperativeOf);
  const cased = worded.replace(/^\p{L}(?=\p{Ll}+(?: |$))/u, (letter) => letter[recase]());
  const text = cased.replace(/\.?$/, isUsual((each) => each.words.endsWith(".")) ? "." : "");
  // Only the user knows a ticket's number.
  if (!isUsual((each) => each.type && !/\d$/.test(each.type))) return text;

  const paths = changes.split("\n\n").map((part) => part.split(/\n|, /, 1)[0] ?? "");
  const segments = (path: string): string => `/${path.toLowerCase().replaceAll(".", "/")}/`;
  const isTouched = (name?: string): boolean => !!name && paths.some((path) => segments(path).includes(segments(name)));
  const [folder] =
    /[\w-]{1,30}(?=\/[^/]*$|\.\w+$)/.exec(paths[0]?.toLowerCase().replace(/^(?:src|lib)\//, "") ?? "") ?? [];
  // As in "net: close the socket", where the prefix names a part of the project.
  if (!isUsual((each) => TYPES.includes(each.type ?? ""))) {
    const part = [type, ...recent.map((each) => each.type)].find(isTouched) ?? folder ?? type;
    return !part ? text : isUsual((each) => each.isBracketed) ? `[${part}] ${text}` : `${part}: ${text}`;
  }
  const known = [scope, ...recent.map((each) => each.scope)].find(isTouched);
  const place = known ?? (isUsual((each) => each.scope) ? folder : undefined);
  const kind = typeOf(type, words, paths);
  return `${kind}${place && !place.startsWith(kind) ? `(${place})` : ""}${mark}: ${text}`;
}

interface Parts {
  readonly type?: string;
  readonly scope?: string;
  /** The "!" of a breaking change. */
  readonly mark: string;
  readonly isBracketed: boolean;
  readonly words: string;
}

function partsOf(subject: string): Parts {
  const [prefix = "", bracketed, type = bracketed, scope, mark = ""] = PREFIX.exec(subject) ?? [];
  return { type, scope, mark, isBracketed: bracketed !== undefined, words: subject.slice(prefix.length).trim() };
}

function typeOf(written: string | undefined, words: string, paths: readonly string[]): string {
  if (paths.every((path) => /\.(?:md|rst|adoc)$|^docs?\//i.test(path))) return "docs";
  if (paths.every((path) => /(?:^|[/._-])(?:tests?|specs?)[/._-]/i.test(path))) return "test";
  if (written && TYPES.includes(written)) return written;
  if (/^(?:fix|correct|handle|prevent|avoid|guard)/i.test(words)) return "fix";
  return /^(?:add|implement|support|introduce|allow|create)/i.test(words) ? "feat" : "refactor";
}

function imperativeOf(verb: string): string {
  return VERBS.find((each) => verb.toLowerCase().startsWith(each)) ?? verb;
}

const VERBS = "add fix update remove change rename create implement refactor improve increase move use".split(" ");
const NARRATED =
  /^(?:(?:add|fix|implement|refactor)(?:ed|e?s)|(?:update|remove|change|rename|create|improve|increase|move|use)[ds])\b/i;
const PREFIX = /^(?:\[([\w/.-]+)\]|([\w/.-]+)(?:\(([^()]+)\))?(!?):) /;
const TYPES = ["feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert"];
const BY_GIT = /^(?:Merge |Revert "|fixup! |squash! )/;
const MAX_SUBJECT_CHARS = 120;
