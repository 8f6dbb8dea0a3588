// Who can answer now, from all that is known of the engine, its models, the server and the downloads.
import { canAnswer, type EngineState } from "../protocol/supervisor";
import type { FoundModels } from "../backends/modelChoice";
import type { ServerState } from "../backends/remote/remoteBackend";

export type Availability =
  | { readonly kind: "ready" | "on-server" | "draft-only"; readonly canAnswer: true }
  /** The draft may be answering meanwhile. */
  | { readonly kind: "loading" | "connecting" | "downloading"; readonly canAnswer: boolean }
  | { readonly kind: "off" | "unloaded" | "not-set-up" | "engine-failed" | "server-failed"; readonly canAnswer: false };

export interface Facts {
  readonly engine: EngineState;
  readonly found: FoundModels;
  /** Undefined while no server is set. */
  readonly server: ServerState | undefined;
  readonly isDownloading: boolean;
}

export function availabilityOf({ engine, found, server, isDownloading }: Facts): Availability {
  const isLocalReady = answersKeys(engine, found);
  if (server?.kind === "ready") return { kind: "on-server", canAnswer: true };
  if (server?.kind === "connecting") return { kind: "connecting", canAnswer: isLocalReady };
  const lacksModels = found.missing[0]?.problem.code === "model-not-downloaded" && found.leader !== "target";
  if (lacksModels && isDownloading) return { kind: "downloading", canAnswer: isLocalReady };
  const isForKeys = found.leader !== "instruct";
  if (engine.kind === "loading" && isForKeys) return { kind: "loading", canAnswer: isLocalReady };
  if (isLocalReady) return { kind: found.leader === "draft" ? "draft-only" : "ready", canAnswer: true };
  if (engine.kind === "asleep" && isForKeys) return { kind: "unloaded", canAnswer: false };
  if (server) return { kind: "server-failed", canAnswer: false };
  return { kind: engine.kind === "off" ? "off" : lacksModels ? "not-set-up" : "engine-failed", canAnswer: false };
}

export function answersKeys(engine: EngineState, { leader }: FoundModels): boolean {
  return canAnswer(engine) && leader !== "instruct";
}
