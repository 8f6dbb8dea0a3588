// A failure that the user can act on: what went wrong, and what to do about it.
export class Problem extends Error implements ProblemData {
  readonly code: ProblemCode;
  readonly remedy: string;

  constructor(message: string, { code, remedy, cause }: { code: ProblemCode; remedy: string; cause?: unknown }) {
    super(message, { cause });
    this.name = "Problem";
    this.code = code;
    this.remedy = remedy;
  }
}

export type ProblemCode =
  | "bad-input"
  | "model-missing"
  | "model-not-downloaded"
  | "model-invalid"
  | "model-unsupported"
  | "download-refused"
  | "download-failed"
  | "load-failed"
  | "decode-failed"
  | "engine-stopped"
  | "server-refused"
  | "server-unavailable"
  | "consent-needed"
  | "outdated"
  | "system-unsupported"
  | "internal";

/** A problem in the form that crosses a process boundary. */
export interface ProblemData {
  readonly code: ProblemCode;
  readonly message: string;
  readonly remedy: string;
}

export function badInput(message: string, remedy: string): Problem {
  return new Problem(message, { code: "bad-input", remedy });
}

/** Undefined within the limit. */
export function tooLong(
  what: keyof typeof SHORTENING,
  size: number,
  limit: number,
  unit = "tokens",
): Problem | undefined {
  const message = `The ${what} has ${size} ${unit}, and the limit is ${Math.floor(limit)}.`;
  return size > limit ? badInput(message, SHORTENING[what]) : undefined;
}

const SHORTENING = {
  selection: "Select less.",
  instruction: "Shorten it.",
  request: "Shorten the instruction, or select less.",
  conversation: "Start a new one, or ask about less code.",
};

export function problemFrom(data: ProblemData): Problem {
  return new Problem(data.message, data);
}

/** Anything thrown that is not a `Problem` is reported under `code`. */
export function toProblemData(error: unknown, code: ProblemCode = "internal"): ProblemData {
  if (error instanceof Problem) return { code: error.code, message: error.message, remedy: error.remedy };
  return { code, message: messageOf(error), remedy: "Try again, and report it if it keeps happening." };
}

export function describeProblem({ message, remedy }: ProblemData): string {
  return `${message} ${remedy}`;
}

/** `fetch` says only "fetch failed" or "terminated"; the reason is one level down. */
export function causeOf(error: unknown): string {
  const cause = error instanceof Error ? (error.cause as { message?: string; code?: string } | undefined) : undefined;
  return cause?.message || cause?.code || messageOf(error);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
