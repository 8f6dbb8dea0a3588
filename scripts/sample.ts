// The unfinished file that `npm start` opens, and the place in it that asks to be completed.
import { readFileSync } from "node:fs";
import path from "node:path";
import { PROJECT_ROOT } from "./vsix";

export const SAMPLE_PATH = path.join(PROJECT_ROOT, "media", "sample.py");
export const SAMPLE_TEXT = readFileSync(SAMPLE_PATH, "utf8").trimEnd();

const lines = SAMPLE_TEXT.split("\n");
/** LINE:COLUMN, counted from 1. */
export const SAMPLE_END = `${lines.length}:${lines.at(-1)!.length + 1}`;
