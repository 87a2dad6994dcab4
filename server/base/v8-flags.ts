/** Each flag as V8 has it, and as icode wants it. */
type Flags = [usual: string, wanted: string][];

const SMALL_HEAP: Flags = [["--semi-space-growth-factor=2", "--semi-space-growth-factor=1"]];

const ROOMY_HEAP: Flags = [["--heap-growing-percent=0", "--heap-growing-percent=200"]];

const SMALL_STEPS: Flags = [
  // At its usual pace the optimising compiler spends more on small updates than it ever wins back, and pages in 5 MiB.
  ["--interrupt-budget=67584", "--interrupt-budget=8000000"],
  ["--max-bytecode-size-for-early-opt=81", "--max-bytecode-size-for-early-opt=0"],
  // There is too little garbage to be worth waking other threads for.
  ["--parallel-scavenge", "--no-parallel-scavenge"],
  // V8 takes so little for idleness, and would stop to shrink the heap eight seconds into a reply.
  ["--gc-memory-reducer-start-delay-ms=8000", "--gc-memory-reducer-start-delay-ms=60000"],
];

const PLAIN_WASM: Flags = [
  ["--wasm-dynamic-tiering", "--no-wasm-dynamic-tiering"],
  ["--wasm-tier-up", "--no-wasm-tier-up"],
  ["--wasm-lazy-compilation", "--no-wasm-lazy-compilation"],
];

const [USUAL, WANTED] = [0, 1] as const;
const adopted = new Set<Flags>();

function set(flags: Flags, side: 0 | 1): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flags.map((flag) => flag[side]).join(" "));
}

function during<Result>(flags: Flags, side: 0 | 1, act: () => Result): Result {
  set(flags, side);
  try {
    return act();
  } finally {
    set(flags, side === USUAL ? WANTED : USUAL);
  }
}

function adopt(flags: Flags): void {
  if (!adopted.has(flags)) set(flags, WANTED);
  adopted.add(flags);
}

/** V8 takes cached code, ours or Node's own, only under the flags that it was made with. */
export function withUsualFlags<Result>(act: () => Result): Result {
  return adopted.size > 0 ? during([...adopted].flat(), USUAL, act) : act();
}

/** For a process whose output is garbage at once: a larger young generation would only cost it some 30 MB. */
export function keepHeapSmall(): void {
  adopt(SMALL_HEAP);
}

/** After an idle spell V8 leaves the heap so little room that the next reply would stop for a full collection. */
export function leaveHeapRoom(): void {
  adopt(ROOMY_HEAP);
}

/** Tunes V8 for a stream of small updates. Its later versions lack some of these flags, and would complain of them. */
export function tuneForSmallSteps(): void {
  if (process.versions.node.startsWith("20.")) adopt(SMALL_STEPS);
}

/**
 * Compiles WebAssembly once and for all. The build gives this to undici, whose HTTP parser V8 would go on to optimise:
 * that takes longer than a whole run, and holds up the exit.
 */
export function compileQuickly(bytes: Uint8Array): object {
  return during(PLAIN_WASM, WANTED, () => new (Reflect.get(globalThis, "WebAssembly").Module)(bytes));
}
