// Listens to llama.cpp's log, the only place where it reports why a load failed and how graphs were reused.
import { LlamaLogLevel, type Llama } from "node-llama-cpp";

export class NativeLog {
  private lines: string[] | undefined;

  readonly logger = (_level: LlamaLogLevel, message: string): void => {
    this.lines?.push(...message.split("\n").filter((line) => line.trim() !== ""));
  };

  /** Gathers what is logged at `level` or above into `lines`, for as long as the action runs. */
  async capture<T>(llama: Llama, level: LlamaLogLevel, lines: string[], action: () => Promise<T>): Promise<T> {
    this.lines = lines;
    llama.logLevel = level;
    try {
      return await action();
    } finally {
      this.lines = undefined;
      llama.logLevel = LlamaLogLevel.error;
    }
  }
}
