// A sign of life for the parent. It comes from finished work, not from a timer, so a batch that hangs stops it.
export function pulse(): void {
  if (performance.now() - lastAt < MIN_GAP_MS) return;
  lastAt = performance.now();
  listener?.();
}

export function onPulse(listen: () => void): void {
  listener = listen;
}

const MIN_GAP_MS = 250;
let lastAt = -Infinity;
let listener: (() => void) | undefined;
