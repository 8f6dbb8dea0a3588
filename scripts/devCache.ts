// The per-user folder for development tools, shared by every checkout and safe to delete.
import envPaths from "env-paths";

export const DEV_CACHE = envPaths("draftline-dev", { suffix: "" }).cache;
