// Finds the engines that run from this profile's installed VSIX, and no others.
import { processesWith } from "../../fixtures/processes";
import type { Profile } from "./launcher";

export function enginePids({ extensions }: Profile): number[] {
  return processesWith(extensions).flatMap(({ kind, pid }) => (kind === "engine" ? pid : []));
}
