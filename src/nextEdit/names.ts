// The ways to spell one name: userId, UserId, user_id, USER_ID.

/** The words of a name, in lower case. Underscores at the name's ends belong to no part. */
export function partsOf(name: string): string[] {
  return (name.match(PART) ?? []).map((part) => part.toLowerCase());
}

/** Replaces the parts `from` by the parts `to` within `name`, in the style of `name`. */
export function renameWithin(name: string, from: readonly string[], to: readonly string[]): string {
  const parts = [...name.matchAll(PART)];
  const first = parts.findIndex((_, i) => from.every((part, j) => parts[i + j]?.[0].toLowerCase() === part));
  const head = parts[first];
  const last = parts[first + from.length - 1];
  if (!head || !last) return name;
  const start = head.index;
  const end = last.index + last[0].length;
  const isShouted = name === name.toUpperCase();
  const isSnake = /[^_]_+[^_]/.test(name) || isShouted;
  const style = isShouted ? upperSnake : isSnake ? snake : /^\p{Lu}/u.test(head[0]) ? pascal : camel;
  return name.slice(0, start) + style(to) + name.slice(end);
}

/**
 * A function that derives names as `made` is derived from `source`: unchanged or in another style, with perhaps a
 * prefix and a suffix. Undefined if the two are unrelated.
 */
export function derivation(source: string, made: string): ((name: string) => string) | undefined {
  if (made === source) return (name) => name;
  if (partsOf(source).join("").length < MIN_STEM_CHARS) return undefined;
  for (const restyle of RESTYLINGS) {
    const stem = restyle(source);
    const at = made.indexOf(stem);
    const prefix = made.slice(0, at);
    const suffix = made.slice(at + stem.length);
    const keepsParts = [prefix, stem, suffix].flatMap(partsOf).length === partsOf(made).length;
    if (at >= 0 && keepsParts) return (name) => prefix + restyle(name) + suffix;
  }
  return undefined;
}

type Style = (parts: readonly string[]) => string;

export const capitalised = (part: string): string => part.charAt(0).toUpperCase() + part.slice(1);
const pascal: Style = (parts) => parts.map(capitalised).join("");
const camel: Style = ([first = "", ...rest]) => first + pascal(rest);
const snake: Style = (parts) => parts.join("_");
const upperSnake: Style = (parts) => snake(parts).toUpperCase();
const RESTYLINGS = [
  (name: string): string => name,
  ...[camel, pascal, snake, upperSnake].map((style) => (name: string) => style(partsOf(name))),
];

const PART = /\p{Lu}{1,40}(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{Lo}\p{M}\p{N}]+/gu;
const MIN_STEM_CHARS = 3;
