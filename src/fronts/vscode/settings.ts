// Reads the user's settings. Anyone can type anything into settings.json, so a value of the wrong kind gives the default.
import * as vscode from "vscode";
import { deadlineFor, DEFAULT_OPTIONS, type CompleterOptions } from "../../features/completion/answer";
import { ANSWER_SOURCES, SPECULATION_MODES, type Sampling, type Speculation } from "../../protocol/backend";
import { GPU_CHOICES } from "../../protocol/engine";
import { besideServer, type ModelChoice } from "../../backends/modelChoice";
import { SERVER_LAYOUTS, type ServerLayout } from "../../backends/remote/address";

export function readModelChoice(): ModelChoice {
  const read = reader();
  return {
    model: read("model", (value): value is string => isString(value) && value.trim() !== "").trim(),
    draftModel: read("draftModel", isString).trim(),
    gpu: read("gpu", oneOf(GPU_CHOICES)),
  };
}

/** What the engine on this computer loads; undefined if a server does all the work. */
export function readLocalChoice(choice = readModelChoice()): ModelChoice | undefined {
  return readServerChoice().url === "" ? choice : besideServer(choice);
}

export function readServerChoice(): { url: string; model: string; layout: ServerLayout } {
  const read = reader();
  return {
    url: read("server.url", isString).trim(),
    model: read("server.model", isString).trim(),
    layout: read("server.layout", oneOf(SERVER_LAYOUTS)),
  };
}

export function hasChosenModel(): boolean {
  return vscode.workspace.getConfiguration("draftline").inspect("model")?.globalValue !== undefined;
}

export function readIdleMs(): number {
  // Node's timers hold about 24 days.
  return Math.min(reader()("unloadAfterMinutes", between(0, Infinity)), 30_000) * 60_000;
}

export function readDownloadMirror(): string {
  return reader()("downloadMirror", isString).trim();
}

export function readCompleterOptions(document: vscode.TextDocument): CompleterOptions {
  const read = reader(document);
  const latencyBudgetMs = read("latencyBudgetMs", between(0, 60_000));
  return {
    ...DEFAULT_OPTIONS,
    speculation: read("speculation", oneOf(SPECULATION_MODES)),
    answerFrom: read("answerFrom", oneOf(ANSWER_SOURCES)),
    latencyBudgetMs,
    deadlineMs: deadlineFor(latencyBudgetMs),
    minConfidence: read("minConfidence", between(0, 1)),
  };
}

export function readGenerationSettings(): { instructModel: string; speculation: Speculation; sampling: Sampling } {
  const read = reader();
  return {
    instructModel: read("instructModel", isString).trim(),
    speculation: read("speculation", oneOf(SPECULATION_MODES)),
    sampling: {
      temperature: read("sampling.temperature", between(0, 5)),
      topK: read("sampling.topK", between(0, Infinity)),
      topP: read("sampling.topP", between(0, 1)),
      minP: read("sampling.minP", between(0, 1)),
      repetitionPenalty: read("sampling.repetitionPenalty", between(0.5, 3)),
      seed: read<number | null>("sampling.seed", between(0, Infinity)) ?? undefined,
    },
  };
}

export function isManualOnly(document: vscode.TextDocument): boolean {
  return reader(document)("trigger", oneOf(["automatic", "manual"])) === "manual";
}

export function usesProjectContext(document: vscode.TextDocument): boolean {
  return reader(document)("projectContext", isBoolean);
}

/** Every level's list counts. The editor's own merge would let a workspace replace the user's. */
export function readExcludedGlobs(uri: vscode.Uri): string[] {
  const levels = vscode.workspace.getConfiguration("draftline", uri).inspect("exclude");
  return [levels?.globalValue, levels?.workspaceValue, levels?.workspaceFolderValue].flat().filter(isString);
}

export function isEnabled(document?: vscode.TextDocument): boolean {
  return reader(document)("enabled", isBoolean);
}

/** Off everywhere, but for the languages that override it, still needs the engine. */
export function isEnabledAnywhere(): boolean {
  const languageIds = vscode.workspace.getConfiguration("draftline").inspect("enabled")?.languageIds ?? [];
  const isEnabledFor = (languageId: string): boolean =>
    vscode.workspace.getConfiguration("draftline", { languageId }).get("enabled") === true;
  return isEnabled() || languageIds.some(isEnabledFor);
}

/** Writes where the value in force was set, or the change would have no effect. */
export async function updateSetting(name: string, value: unknown): Promise<void> {
  const configuration = vscode.workspace.getConfiguration("draftline");
  const isInWorkspace = configuration.inspect(name)?.workspaceValue !== undefined;
  await configuration.update(name, value, !isInWorkspace);
}

type Check<T> = (value: unknown) => value is T;

function reader(document?: vscode.TextDocument): <T>(name: string, isValid: Check<T>) => T {
  const configuration = vscode.workspace.getConfiguration("draftline", document);
  return <T>(name: string, isValid: Check<T>): T => {
    const value = configuration.get(name);
    return isValid(value) ? value : (configuration.inspect(name)?.defaultValue as T);
  };
}

function isBoolean(value: unknown): value is boolean {
  return typeof value === "boolean";
}

function isString(value: unknown): value is string {
  return typeof value === "string";
}

function oneOf<T>(choices: readonly T[]): Check<T> {
  return (value): value is T => choices.includes(value as T);
}

function between(min: number, max: number): Check<number> {
  return (value): value is number => typeof value === "number" && value >= min && value <= max;
}
