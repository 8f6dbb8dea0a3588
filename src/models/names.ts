// Which models the settings ask for on this computer.
import type { ModelNames } from "../backends/modelChoice";
import { catalogueEntry, draftFor } from "../storage/catalogue";
import type { Values } from "../workspace/settings";

/** The models for typing. Beside a server, only the draft runs here, or the chosen model if that has no draft. */
export function localNamesOf(values: Pick<Values, "model" | "draftModel" | "server.url">): ModelNames {
  const { model, draftModel } = values;
  const hasServer = values["server.url"] !== "";
  if (draftModel === "none" || draftModel === "") return hasServer ? {} : { target: model };
  const draft = draftModel === "auto" ? draftFor(model) : draftModel;
  return hasServer ? { draft: draft ?? model } : { target: model, draft };
}

/**
 * The model that commands prompt with its chat template. "auto" is the target if the catalogue knows it for an instruct
 * model. A template in the file proves nothing, since base models carry them too.
 */
export function instructNameOf(values: Values): string | undefined {
  const { instructModel } = values;
  const { target = "" } = localNamesOf(values);
  if (instructModel === "auto") return catalogueEntry(target)?.instruct ? target : undefined;
  return instructModel === "none" || instructModel === "" ? undefined : instructModel;
}
