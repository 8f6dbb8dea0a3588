// The failures that more than one part of the store reports.
import { messageOf, Problem } from "../protocol/problem";

export function unsupportedCheckpoint(name: string): Problem {
  return new Problem(`${name} is a safetensors checkpoint, and Draftline converts only its two starter models.`, {
    code: "model-unsupported",
    remedy:
      "Convert it with llama.cpp's convert_hf_to_gguf.py and use the resulting file, or choose a GGUF build of it.",
  });
}

export function diskFull(detail: string, cause?: unknown): Problem {
  return new Problem(`The disk is too full: ${detail}.`, {
    code: "download-failed",
    remedy: "Free some space and try again, or set DRAFTLINE_HOME to a folder on another disk.",
    cause,
  });
}

/** Explains a file system error met while writing under `directory`; any other error is returned as it is. */
export function explainWriteFailure(error: unknown, directory: string): unknown {
  if (!(error instanceof Error && "syscall" in error)) return error;
  if (hasCode(error, "ENOSPC", "EDQUOT")) return diskFull(`no room is left in ${directory}`, error);
  return new Problem(`The model could not be saved in ${directory} (${messageOf(error)}).`, {
    code: "download-failed",
    remedy: "Make that folder writable, or set DRAFTLINE_HOME to another.",
    cause: error,
  });
}

export function modelMissing(message: string, remedy: string): Problem {
  return new Problem(message, { code: "model-missing", remedy });
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
