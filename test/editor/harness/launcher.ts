// What the two launchers have in common: the folders they are given and the running editor they return.
import type { Page } from "playwright-core";

export interface Profile {
  readonly root: string;
  readonly userData: string;
  readonly extensions: string;
  readonly workspace: string;
}

export interface RunningEditor {
  readonly page: Page;
  close(): Promise<void>;
}

/** Installs the VSIX into the profile, and opens the profile's workspace. */
export type Launcher = (profile: Profile, vsix: string, env: NodeJS.ProcessEnv) => Promise<RunningEditor>;

export const WINDOW_SIZE = { width: 1280, height: 800 };
export const START_TIMEOUT_MS = 120_000;
