/**
 * A module that loads on first use. Until it has, the getter returns nothing and arranges a call to `onLoaded`. One that
 * cannot load, as when the program was upgraded while it ran, stays missing: its callers draw plain text.
 */
export function lazy<Module>(load: () => Promise<Module>): (onLoaded: () => void) => Module | undefined {
  let module: Module | undefined;
  let started = false;
  const waiting = new Set<() => void>();
  return (onLoaded: () => void): Module | undefined => {
    if (module) return module;
    waiting.add(onLoaded);
    if (!started) {
      started = true;
      load().then(
        (loaded) => {
          module = loaded;
          for (const notify of waiting) notify();
          waiting.clear();
        },
        () => undefined,
      );
    }
    return undefined;
  };
}
