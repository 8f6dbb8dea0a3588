// Puts a loaded engine into words, for the log, the tooltip and the command line.
import type { EngineInfo, ModelInfo } from "../protocol/engine";

export function describeModel({ name, gpuLayers, totalLayers }: ModelInfo): string {
  return `${name} (${gpuLayers} of ${totalLayers} layers on the GPU)`;
}

export function describeDevice({ device, threads }: EngineInfo): string {
  return `${device}, ${threads} ${threads === 1 ? "thread" : "threads"}`;
}

/** What works less well with these models than the user may expect. */
export function limitationsOf({ target, draftSetAside, fallback }: EngineInfo): string[] {
  return [
    fallback,
    draftSetAside &&
      `The draft model was set aside. ${draftSetAside} Choose a draft from the target's family, or "none".`,
    !target.fillsInMiddle &&
      `${target.name} has no fill-in-the-middle tokens, so it sees only the text before the cursor.`,
    !target.canRewind && `${target.name} cannot rewind its cache, so speculation is off.`,
  ].filter((note) => typeof note === "string");
}
