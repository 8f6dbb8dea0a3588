// Names the model behind an answer, which itself gives only a role.
import type { Role } from "../../../protocol/backend";
import type { EngineState } from "../../../protocol/supervisor";
import { instructNameOf } from "../../../backends/modelChoice";
import type { ServerState } from "../../../backends/remote/remoteBackend";
import { readGenerationSettings, readModelChoice } from "../settings";

/** The engine may have stopped by the end of a palette command. */
export function answeringModel(
  engine: EngineState,
  server: ServerState | undefined,
  role: Role,
  isPalette: boolean,
): string {
  const info = engine.kind === "ready" ? engine.info : undefined;
  const target = server ? (server.kind === "ready" ? server.info.model : "server") : info?.target.name;
  // Beside a server, the engine's only model is the draft.
  if (!isPalette) return (role === "target" ? target : (info?.draft ?? info?.target)?.name) ?? role;
  const { model } = readModelChoice();
  const { instructModel } = readGenerationSettings();
  return instructNameOf({ model: server ? "" : model, instructModel }) ?? target ?? model;
}
