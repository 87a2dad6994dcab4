/** Runs `action` soon after each request, but never twice within `gapMs`. No timer is left once requests stop. */
export function throttle(action: () => void, gapMs: () => number): () => void {
  let waiting = false;
  let lastMs = -Infinity;
  const run = (): void => {
    waiting = false;
    lastMs = performance.now();
    action();
  };
  return (): void => {
    if (waiting) return;
    waiting = true;
    setTimeout(run, Math.max(0, lastMs + gapMs() - performance.now())).unref();
  };
}
