const REFINEMENTS = ["wasm-dynamic-tiering", "wasm-tier-up", "wasm-lazy-compilation"];

/**
 * Compiles WebAssembly once and for all. The build gives this to undici, whose HTTP parser V8 would go on to optimise:
 * that takes longer than a whole run, and holds up the exit.
 */
export function compileQuickly(bytes: Uint8Array): object {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString(REFINEMENTS.map((flag) => `--no-${flag}`).join(" "));
  try {
    return new (Reflect.get(globalThis, "WebAssembly").Module)(bytes);
  } finally {
    // Under any other flags than the usual ones, V8 refuses cached code: ours, and Node's own.
    setFlagsFromString(REFINEMENTS.map((flag) => `--${flag}`).join(" "));
  }
}
