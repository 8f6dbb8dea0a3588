// Loads the models into a new engine, with fewer layers on the GPU and then none if that fails.
import type { EngineInfo, LoadOptions } from "../../protocol/engine";
import { problemFrom, toProblemData, type ProblemData } from "../../protocol/problem";
import type { EngineProcess } from "./engineProcess";

export interface LoadAttempt {
  readonly options: LoadOptions;
  /** What went wrong with the options that the user chose, if these are not those. */
  readonly firstFailure?: ProblemData;
}

export interface Loaded {
  readonly engine: EngineProcess;
  readonly info: EngineInfo;
  readonly attempt: LoadAttempt;
}

/**
 * Each try gets a process of its own, since a failing driver may take the last one with it. If all fail, it rejects with
 * the first failure.
 */
export async function loadWithFallback(
  attempt: LoadAttempt,
  newEngine: () => EngineProcess,
  onDraftAnswers?: () => void,
  isSecondTry = false,
): Promise<Loaded> {
  const engine = newEngine();
  let place: "on-cpu" | "on-gpu" | undefined;
  engine.onLoadStep = (step) => (step === "draft-answers" ? onDraftAnswers?.() : (place = step));
  try {
    const info = await engine.request("load", attempt.options);
    return { engine, attempt, info: { ...info, fallback: explain(attempt) } };
  } catch (error) {
    engine.stop();
    if (place === "on-cpu" || attempt.options.gpu === "off")
      throw attempt.firstFailure ? problemFrom(attempt.firstFailure) : error;
    // A death before any back end had started may have had nothing to do with one.
    if (!place && !isSecondTry && toProblemData(error).code === "engine-stopped")
      return loadWithFallback(attempt, newEngine, onDraftAnswers, true);
    // A back end that did not even start has no use for fewer layers.
    return loadWithFallback(place ? stepDown(attempt, error) : onCpu(attempt, error), newEngine, onDraftAnswers);
  }
}

export function stepDown(attempt: LoadAttempt, cause: unknown): LoadAttempt {
  const { options, firstFailure = toProblemData(cause) } = attempt;
  return options.fewerGpuLayers
    ? onCpu(attempt, cause)
    : { options: { ...options, fewerGpuLayers: true }, firstFailure };
}

function onCpu({ options, firstFailure }: LoadAttempt, cause: unknown): LoadAttempt {
  return { options: { ...options, gpu: "off" }, firstFailure: firstFailure ?? toProblemData(cause) };
}

function explain({ options, firstFailure }: LoadAttempt): string | undefined {
  const now = options.gpu === "off" ? "the models run on the CPU" : "less of the models runs on it";
  return firstFailure && `The GPU failed, so ${now}. ${firstFailure.message}`;
}
