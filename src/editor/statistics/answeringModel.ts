// Names the model behind an answer, which itself gives only a role.
import type { Role } from "../../protocol/backend";
import type { EngineInfo } from "../../protocol/engine";
import { instructNameOf } from "../../service/modelChoice";
import { readGenerationSettings, readModelChoice } from "../settings";

/** `info` is absent once the engine has stopped, as it may have by the end of a palette command. */
export function answeringModel(info: EngineInfo | undefined, role: Role, isPalette: boolean): string {
  if (!isPalette) return info?.[role]?.name ?? role;
  const { model } = readModelChoice();
  return instructNameOf({ model, instructModel: readGenerationSettings().instructModel }) ?? info?.target.name ?? model;
}
