// The few file operations that the privacy rules need.
export interface Files {
  /**
   * Every path that names the file while its links are followed, from `path` itself to the real path. The file need not
   * exist. Undefined if a link on the way cannot be followed.
   */
  trail(path: string): Promise<readonly string[] | undefined>;
  /** Undefined unless there is a regular file that can be read. */
  read(path: string): Promise<string | undefined>;
  /** Changes whenever `read` may give another text. Undefined if it is certain that nothing is at the path. */
  stamp(path: string): string | undefined;
  /** The environment of the computer that holds the files, with `HOME` set where that is known. */
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** The nearest first, each with a slash at its end. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\/(?=[^/])/g)].map(({ index }) => path.slice(0, index + 1)).reverse();
}
