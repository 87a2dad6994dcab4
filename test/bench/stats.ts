export function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

/** Nearest rank. */
export function percentile(values: number[], p: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil((p / 100) * values.length) - 1)] ?? Number.NaN;
}

export function median(values: number[]): number {
  return percentile(values, 50);
}

/** Seeded, so that every run gets the same text and the same key timing. */
export function random(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
