// One rename to try, with what its judge makes of it.

export interface Trial {
  readonly kind: "local" | "parameter" | "topLevel";
  readonly isAtUse: boolean;
  readonly name: string;
  /** The user types `typed` over `start..end` of this file. */
  readonly path: string;
  readonly start: number;
  readonly end: number;
  readonly typed: string;
  /** The text of each file that the judge changes, by its path. */
  readonly renamed: Record<string, string>;
  /** The same after jedi has been asked about each place that its rename left out. */
  readonly rechecked?: Record<string, string>;
}

/** Most renames begin where the name is defined. */
export const SHARE_AT_USE = 0.25;

export function newNameFor(name: string): string {
  return /^\p{Lu}/u.test(name) ? "FreshWording" : "freshWording";
}
