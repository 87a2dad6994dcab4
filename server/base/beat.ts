/** Just within a frame at 60 Hz. */
export const BEAT_MS = 15;

const listeners = new Set<() => boolean>();
let timer: NodeJS.Timeout | undefined;

function beat(): void {
  for (const listener of listeners) if (!listener()) listeners.delete(listener);
  if (listeners.size > 0) return;
  clearInterval(timer);
  timer = undefined;
}

/** Calls `listener` at each beat until it returns false. All share one timer, since waking is most of what they cost. */
export function onBeat(listener: () => boolean): void {
  listeners.add(listener);
  timer ??= setInterval(beat, BEAT_MS);
}
