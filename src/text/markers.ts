// The markers of all model families, spelled as text, so that a marker that leaks into an answer can be found.

/** The markers in named groups could also be real code: a tag, a type argument, a placeholder or an index. */
export const MARKER =
  /<[|｜][\p{L}\d_▁-]{3,30}[|｜]>|<\[[a-z_▁-]{3,30}\]>|<<\/?SYS>>|\[\/INST\]|<(?:fim[_-][a-z]{3,6}|file_sep(?:arator)?|repo_?name|gh_stars|(?:end|start)_of_turn|EOT|SUF|MID|[be]os)>|<(?<tag>PRE|filename|\/s)>|\[(?<index>PREFIX|SUFFIX|MIDDLE|INST)\]/gu;
export const HALF_MARKER = /<(?:[|｜][a-z_▁]{2,30}[|｜]?|\[?fim[_-][a-z]{0,6}\]?)$/;

/** For a server that cannot be asked for its markers. A false alarm does no harm there, so more shapes count. */
export function mayBeMarker(text: string): boolean {
  return (
    text.search(MARKER) === 0 ||
    /^<\/?(?:\w[^\W_]*_\w+|\[.+\]|s|unk|pad|think|[A-Z]{3})>$|^\[(?:\/?[A-Z_]+|control_\d+)\]$/.test(text)
  );
}
