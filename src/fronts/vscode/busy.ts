// Tells the status bar when the user is waiting for a backend.
import type { Backend } from "../../protocol/backend";

export function reportingBusy(backend: () => Backend, onBusy: (isBusy: boolean) => void): Backend {
  let awaited = 0;
  async function whileBusy<T>(work: Promise<T>): Promise<T> {
    if (awaited++ === 0) onBusy(true);
    try {
      return await work;
    } finally {
      if (--awaited === 0) onBusy(false);
    }
  }
  return {
    complete(request, ...rest) {
      const completion = backend().complete(request, ...rest);
      return request.purpose === "keystroke" ? whileBusy(completion) : completion;
    },
    generate: (...all) => whileBusy(backend().generate(...all)),
    warm: (...all) => backend().warm(...all),
  };
}
